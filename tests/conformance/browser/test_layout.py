"""What is in sight, on a laptop and on a phone."""

import json

from playwright.sync_api import ViewportSize, expect

LAPTOP: ViewportSize = {"width": 1280, "height": 800}
PHONE: ViewportSize = {"width": 360, "height": 740}

# The keys of the resources that are cut off, by the window or by a box around them.
OUT_OF_SIGHT = """nodes => new Promise(resolve => {
    const report = all => resolve(all.filter(it => it.intersectionRatio < 0.99).map(it => it.target.dataset.key));
    const observer = new IntersectionObserver(report);
    nodes.forEach(node => observer.observe(node));
})"""

SCROLLED = "all => all.filter(it => it.scrollTop || it.scrollLeft).map(it => it.id || it.className)"


def test_each_examples_whole_graph_is_in_sight_on_a_laptop_at_every_wave(playground):
    page = playground.page
    page.set_viewport_size(LAPTOP)
    for name in playground.texts("#example option"):
        playground.choose(name)
        while True:
            assert page.locator(".node").evaluate_all(OUT_OF_SIGHT) == [], (name, playground.states())
            expect(page.get_by_role("tab", name="Manifest")).to_be_in_viewport(ratio=0.5)
            if page.locator("#next").is_disabled():
                break
            playground.press(playground.text("#next"))


def test_a_stacks_template_and_its_policy_are_each_one_press_away(playground):
    page = playground.page
    page.set_viewport_size(LAPTOP)
    playground.choose("cluster")
    playground.manifest("cluster-1")
    for field, member in (("templateBody", "Resources"), ("policyBody", "Statement")):
        button = page.get_by_role("button", name=f"{field}, laid out")
        expect(button).to_be_in_viewport(ratio=1)
        button.click()
        shown = page.locator("#manifest pre:visible")
        expect(shown.locator(".row").first).to_be_in_viewport()
        assert member in json.loads(shown.text_content())


def test_another_example_is_shown_from_its_start(playground):
    page = playground.page
    page.set_viewport_size({"width": 1100, "height": 560})
    playground.choose("cluster-hive")
    playground.manifest("s3-bucket")
    for file in ("Claim", "Settings"):
        playground.editor(file)
        page.locator("main *").evaluate_all("all => all.forEach(it => it.scrollTo(200, 200))")
    assert {"result", "canvas", "settings"} <= set(page.locator("main *").evaluate_all(SCROLLED))

    playground.choose("cluster-fleets")
    expect(page.locator(".name").first).to_have_attribute("aria-pressed", "true")
    for file in ("Claim", "Settings"):
        playground.editor(file)
        assert page.locator("main *").evaluate_all(SCROLLED) == []


def test_it_fits_a_phone_and_follows_the_colour_scheme(playground):
    page = playground.page
    page.set_viewport_size(PHONE)
    for name in playground.texts("#example option"):
        playground.choose(name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name

    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, colour.removeprefix("rgb(").removesuffix(")").split(",")))

    assert brightness("dark") < 64 and brightness("light") > 192


def test_each_bar_of_tabs_is_one_row_on_a_phone(playground):
    page = playground.page
    page.set_viewport_size(PHONE)
    bars = page.locator(".bar:has([role=tablist])")
    heights = "bars => bars.map(bar => bar.offsetHeight)"
    at_first = bars.evaluate_all(heights)

    playground.paste('{"virtualClusterId": "a", "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "s3://b/c.py"}}}')
    playground.press("Convert to a SparkJob")
    expect(bars.locator("button:visible")).to_have_count(7)
    assert bars.evaluate_all(heights) == at_first
    assert bars.evaluate_all("bars => bars.map(bar => bar.scrollWidth - bar.clientWidth)") == [0, 0]
