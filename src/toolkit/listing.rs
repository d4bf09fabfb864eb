//! Limits the number of entries that a result may list.

use crate::allowance::Allowance;
use crate::error::{Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The most entries in a list. Nobody reads a longer one, and no other program would want it.
const MAX_ENTRIES: u64 = 1 << 24;
/// The estimated memory for one entry, with its copy as a Python object.
const BYTES_PER_ENTRY: u64 = 1 << 10;

/// Returns an error if a list of `count` entries is too long or exceeds the memory limit. `things` names the entries in
/// the message.
pub(crate) fn check_listable(count: &BigUint, things: &str, allowance: &Allowance) -> Result<()> {
    let Some(count) = count.to_u64().filter(|&count| count <= MAX_ENTRIES) else {
        return Err(Error::TooLarge(format!(
            "there are {count} {things}, and at most 2^24 can be listed; count them, or give a window"
        )));
    };
    let refusal = |_| Error::beyond_memory(&format!("a list of {count} {things}"), allowance.memory());
    allowance.check_memory(count * BYTES_PER_ENTRY).map_err(refusal)
}
