"""The page, as a user sees and works it."""

from playwright.sync_api import Locator, Page, Request, expect

# Only a failing test waits this long, but a passing one shares its cores with a control plane.
PATIENCE_MS = 120_000


class Playground:
    """Each action returns once the page has drawn its result."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.errors: list[str] = []
        self.requests: list[Request] = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("request", lambda request: self.requests.append(request))

    def open(self, url: str) -> None:
        self.page.goto(url)
        self.settle()

    def settle(self) -> None:
        expect(self.page.locator("main")).to_have_attribute("aria-busy", "false")

    def choose(self, example: str) -> None:
        self.page.get_by_label("Example").select_option(example)
        self.settle()

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def run(self, where: str) -> None:
        self.page.get_by_role("radio", name=where).check()
        self.settle()

    def editor(self, file: str = "Claim") -> Locator:
        self.page.get_by_role("tab", name=file).first.click()
        return self.page.get_by_role("textbox", name=file)

    def replace(self, old: str, new: str, file: str = "Claim") -> None:
        editor = self.editor(file)
        assert old in editor.input_value()
        self.paste(editor.input_value().replace(old, new, 1), file)

    def paste(self, text: str, file: str = "Claim") -> None:
        self.editor(file).fill(text)
        self.settle()

    def sources(self) -> tuple[str, str]:
        """The claim and the settings."""
        return self.page.locator("#claim textarea").input_value(), self.page.locator("#settings textarea").input_value()

    def text(self, selector: str) -> str:
        return self.page.locator(selector).text_content() or ""

    def texts(self, selector: str) -> list[str]:
        return self.page.locator(selector).all_text_contents()

    def states(self) -> dict[str, str]:
        return dict(zip(self.texts(".node .name strong"), self.texts(".node .state"), strict=True))

    def manifest(self, key: str) -> str:
        self.page.locator(f'.node[data-key="{key}"] .name').click()
        return self.texts("#manifest pre")[0]

    def marked_lines(self, file: str = "claim") -> list[int]:
        numbers = "lines => lines.flatMap((line, index) => line.dataset.level ? [index + 1] : [])"
        lines: list[int] = self.page.locator(f"#{file} .copy > div").evaluate_all(numbers)
        return lines

    def calls(self) -> list[Request]:
        return [request for request in self.requests if request.method == "POST"]
