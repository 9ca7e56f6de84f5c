//! What a search field finds.

/// Only the start of a longer text is searched.
const SEARCHED_BYTES: usize = 2000;

/// Whether each word of the query is somewhere in the texts, in either case.
pub fn finds<'a>(query: &str, texts: impl IntoIterator<Item = &'a str>) -> bool {
    if query.is_empty() {
        return true;
    }
    let starts = (texts.into_iter()).map(|text| &text[..text.floor_char_boundary(SEARCHED_BYTES)]);
    let text = Vec::from_iter(starts).join(" ").to_lowercase();
    (query.to_lowercase().split_whitespace()).all(|word| text.contains(word))
}
