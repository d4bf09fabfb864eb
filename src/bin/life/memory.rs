//! Measures the memory use of this process, on systems that have `/proc`.

/// The bytes that the program needs on top of what is resident now: stacks, buffers and code not yet paged in.
const SLACK: u64 = 4 << 20;
/// The bytes that work still gets when the program alone exceeds the memory limit.
const LEAST: u64 = 1 << 20;

/// Returns a size from `/proc/self/status`, in bytes.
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

/// Returns how many bytes are left for work under a limit of `cap` on the whole process.
pub fn left_of(cap: u64) -> u64 {
    cap.saturating_sub(resident().unwrap_or(2 * SLACK) + SLACK).max(LEAST)
}
