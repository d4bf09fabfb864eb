//! How many things a result may list one by one.

use crate::allowance::Allowance;
use crate::error::{Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Nobody reads a longer list, and no other program would want it.
const MAX_ENTRIES: u64 = 1 << 24;
/// With what a report makes of it.
const BYTES_PER_ENTRY: u64 = 1 << 10;

/// Refuses a list of so many `things`, if that is too long.
pub(crate) fn check_listable(count: &BigUint, things: &str, allowance: &Allowance) -> Result<()> {
    let Some(count) = count.to_u64().filter(|&count| count <= MAX_ENTRIES) else {
        return Err(Error::TooLarge(format!(
            "there are {count} {things}, and at most 2^24 can be listed; count them, or give a window"
        )));
    };
    let refusal = |_| Error::beyond_memory(&format!("a list of {count} {things}"), allowance.memory());
    allowance.check_memory(count * BYTES_PER_ENTRY).map_err(refusal)
}
