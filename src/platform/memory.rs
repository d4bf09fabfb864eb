//! Finds out how much memory the process may use.

use super::cgroup;
use super::reading::{LastReading, recent};
use std::path::Path;

/// The available memory to assume if the system does not report it: what most laptops have to spare.
const WHEN_UNKNOWN: u64 = 4 << 30;

/// Returns the default memory limit in bytes: 75% of what is available, within the limits of a container, of a batch
/// job and of `ulimit`.
pub fn default_memory() -> u64 {
    thread_local! {
        static AVAILABLE: LastReading<u64> = const { LastReading::new(None) };
    }
    addressable(recent(&AVAILABLE, available_bytes) / 4 * 3)
}

/// Returns the memory that is available in the machine and in the process's control groups.
fn available_bytes() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let in_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    [in_machine, cgroup::available_bytes(Path::new("/"))].into_iter().flatten().min().unwrap_or(WHEN_UNKNOWN)
}

/// Returns `bytes`, capped to what `ulimit -v` and `ulimit -d` allow. Past them an allocation aborts the process.
pub(crate) fn addressable(bytes: u64) -> u64 {
    thread_local! {
        static IS_LIMITED: LastReading<bool> = const { LastReading::new(None) };
    }
    // What is left under a limit changes with every allocation, so only the lack of one is remembered.
    if !recent(&IS_LIMITED, || address_space_left().is_some()) {
        return bytes;
    }
    // A list that doubles as it grows takes up to twice as much address space as it has filled.
    address_space_left().map_or(bytes, |left| bytes.min(left / 2))
}

/// Returns the bytes of address space that are left under `ulimit -v` and `ulimit -d`, or `None` if neither is set. If
/// one is set, this also restricts glibc's allocator to one arena.
#[cfg(all(target_os = "linux", not(miri)))]
fn address_space_left() -> Option<u64> {
    let left_under = |resource, key: &str| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: `getrlimit` only writes to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        #[allow(clippy::unnecessary_cast, reason = "it is narrower on some 32-bit systems")]
        let bytes = (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as u64)?;
        // Use a single malloc arena. Otherwise glibc reserves 64 MiB of address space for each thread.
        #[cfg(target_env = "gnu")]
        // SAFETY: `mallopt` only changes a setting of the allocator, under the allocator's lock.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kibibytes = |line: &str| line.strip_prefix(key)?.trim().strip_suffix(" kB")?.parse::<u64>().ok();
        Some(bytes.saturating_sub(status.lines().find_map(kibibytes).unwrap_or(0) << 10))
    };
    [left_under(libc::RLIMIT_AS, "VmSize:"), left_under(libc::RLIMIT_DATA, "VmData:")].into_iter().flatten().min()
}

/// Returns `None`, since systems other than Linux do not enforce limits on address space.
#[cfg(not(all(target_os = "linux", not(miri))))]
fn address_space_left() -> Option<u64> {
    None
}
