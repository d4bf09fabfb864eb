//! The memory of this process, where the system tells it.

/// What the program itself needs on top of what it holds now: stacks, buffers and untouched code.
const SLACK: u64 = 3 << 20;
/// What work gets under a cap that the program alone exceeds.
const LEAST: u64 = 1 << 20;

fn status_field(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 =
        status.lines().find_map(|line| line.strip_prefix(name))?.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes << 10)
}

pub fn resident() -> Option<u64> {
    status_field("VmRSS:")
}

pub fn peak() -> Option<u64> {
    status_field("VmHWM:")
}

/// What is left of a cap on the whole process.
pub fn left_of(cap: u64) -> u64 {
    cap.saturating_sub(resident().unwrap_or(2 * SLACK) + SLACK).max(LEAST)
}
