//! How much memory there is.

use super::cgroup;
use std::path::Path;

/// For a system that does not tell: what most laptops have to spare.
const WHEN_UNKNOWN: u64 = 4 << 30;

/// The default memory limit in bytes: 75% of what is available, within the limits of a container, of a batch job
/// and of `ulimit`.
pub fn default_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let in_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let available = [in_machine, cgroup::room(Path::new("/"))].into_iter().flatten().min();
    addressable(available.unwrap_or(WHEN_UNKNOWN) / 4 * 3)
}

/// As much of `bytes` as `ulimit -v` and `ulimit -d` allow. Past them an allocation aborts the process.
pub(crate) fn addressable(bytes: u64) -> u64 {
    // A list that doubles as it grows takes up to twice the addresses that it has filled.
    address_room().map_or(bytes, |room| bytes.min(room / 2))
}

#[cfg(all(target_os = "linux", not(miri)))]
fn address_room() -> Option<u64> {
    let room_under = |resource, key: &str| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: it only writes to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        #[allow(clippy::unnecessary_cast, reason = "it is narrower on some 32-bit systems")]
        let bytes = (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as u64)?;
        // Else glibc sets 64 MiB of addresses aside for each thread.
        #[cfg(target_env = "gnu")]
        // SAFETY: it only changes a setting of the allocator, under the allocator's lock.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kibibytes = |line: &str| line.strip_prefix(key)?.trim().strip_suffix(" kB")?.parse::<u64>().ok();
        Some(bytes.saturating_sub(status.lines().find_map(kibibytes).unwrap_or(0) << 10))
    };
    [room_under(libc::RLIMIT_AS, "VmSize:"), room_under(libc::RLIMIT_DATA, "VmData:")].into_iter().flatten().min()
}

/// Other systems do not enforce these limits.
#[cfg(not(all(target_os = "linux", not(miri))))]
fn address_room() -> Option<u64> {
    None
}
