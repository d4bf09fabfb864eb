//! How much memory there is.

/// For a system that does not tell: what most laptops have to spare.
const WHEN_UNKNOWN: u64 = 4 << 30;

/// The default memory limit in bytes: 75% of what is available, a container's limit included.
pub fn default_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let in_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let available = [in_machine, in_container].into_iter().flatten().min();
    available.unwrap_or(WHEN_UNKNOWN) / 4 * 3
}
