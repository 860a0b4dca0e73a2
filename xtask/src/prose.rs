//! Doc comments as text for a reader.

/// Joins the lines of each paragraph and list item, since a terminal and a page wrap them anew.
pub(crate) fn unwrapped(comment: &str) -> String {
    let paragraph = |text: &str| {
        let mut joined = String::new();
        for line in text.lines().map(str::trim) {
            if !joined.is_empty() {
                joined.push(if line.starts_with("- ") { '\n' } else { ' ' });
            }
            joined += line;
        }
        joined
    };
    comment.split("\n\n").map(paragraph).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::unwrapped;

    #[test]
    fn paragraphs_and_items_stay_apart() {
        let comment = " One\n line.\n\n - An\n   item.\n - Another.";
        assert_eq!(unwrapped(comment), "One line.\n\n- An item.\n- Another.");
        assert_eq!(unwrapped(&unwrapped(comment)), unwrapped(comment));
    }
}
