//! Recognises the notations of rule families that other programs run and this library does not.

/// Returns the name of the family whose notation `text` is in. `text` is in lower case, without spaces, and is no valid
/// rule here.
pub(super) fn family_of(text: &str) -> Option<&'static str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts_numbers = |prefix: &str| text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(is_digit));
    let parts: Vec<&str> = text.split('/').collect();
    let has_part = |letter: char| {
        parts[1..].iter().any(|part| part.strip_prefix(letter).is_some_and(|rest| rest.chars().all(is_digit)))
    };
    let is_bsfkl = text.starts_with('b') && ['s', 'f', 'k', 'l'].iter().all(|&letter| text.contains(letter));
    let has_phases = |part: &&str| part.contains('-') && part.chars().all(|c| is_digit(c) || c == '-' || c == 'd');
    Some(match text {
        _ if text.contains('|') => "alternating",
        _ if (starts_numbers("m") || starts_numbers("ms,d")) && text.contains([',', ';']) => "Margolus",
        _ if text.starts_with("2pca4") => "partitioned",
        _ if text.starts_with("3d") && (text.contains(',') || parts.len() == 2) => "three-dimensional",
        _ if is_bsfkl && text.chars().all(|c| is_digit(c) || "bsfkl/_".contains(c)) => "BSFKL",
        _ if starts_numbers("rg") && parts.len() > 2 => "regenerating Generations",
        _ if parts.len() > 2 && parts.last().is_some_and(has_phases) => "extended Generations",
        _ if parts.len() > 2 && has_part('d') => "deficient",
        _ if text.starts_with('r')
            && [",i", ",d", ",f", ",g"]
                .iter()
                .any(|field| text.split(",n").next().is_some_and(|it| it.contains(field))) =>
        {
            "CAViewer's own"
        }
        _ => return None,
    })
}
