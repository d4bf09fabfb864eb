//! Any text is refused, or is a rule, grid or count that reads back from its own spelling.
#![no_main]

use life::{Grid, Rule, parse_count};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
    if let Ok(grid) = text.parse::<Grid>() {
        assert_eq!(grid.to_string().parse::<Grid>().unwrap(), grid);
    }
    if let Ok(count) = parse_count(text) {
        assert_eq!(parse_count(&count.to_string()).unwrap(), count);
    }
});
