//! The memory limits that Linux's control groups put on this process, as Slurm, systemd and containers set them.
//!
//! ~~~text
//! /sys/fs/cgroup / slurm / job_7 / step_0 / task_0     The process is in the last group. Any group on the
//!       none       none    2 GiB    none     none      way may have a limit, for all that is below it.
//! ~~~

use std::fs::read_to_string;
use std::path::Path;

/// The names of the files and keys in one version of control groups (v1 or v2).
struct Version {
    /// The name of this version's hierarchy in `/proc/self/cgroup`.
    controller: &'static str,
    mount: &'static str,
    limit_files: &'static [&'static str],
    /// The keys in `memory.stat` for the memory that Linux cannot reclaim: that of programs, and shared memory, which
    /// includes files on a tmpfs. Other cached files are not part of it.
    used_keys: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit_files: &["memory.limit_in_bytes"],
        used_keys: ["total_rss ", "total_shmem "],
    },
    // Past `memory.high` a process is not killed, but slowed to a crawl.
    Version {
        controller: "",
        mount: "sys/fs/cgroup",
        limit_files: &["memory.max", "memory.high"],
        used_keys: ["anon ", "shmem "],
    },
];

/// Returns the fewest bytes that any of the process's groups has left under its limit, or `None` if none has a limit.
/// `root` is `/`, except in tests.
pub(super) fn available_bytes(root: &Path) -> Option<u64> {
    let memberships = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let available_under = |version: &Version| {
        let own_group = memberships.lines().find_map(|line| version.group_in(line))?;
        // In a container the mount shows only the end of this path. Groups that are not there count as having no limit.
        let groups = Path::new(own_group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| version.available_in(&root.join(version.mount).join(group))).min()
    };
    VERSIONS.iter().filter_map(available_under).min()
}

impl Version {
    /// Returns the group's path from a line like `4:memory:/slurm/job_7`, if the line is for this version's hierarchy.
    fn group_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (_number, rest) = line.split_once(':')?;
        let (controllers, group) = rest.split_once(':')?;
        controllers.split(',').any(|controller| controller == self.controller).then_some(group)
    }

    /// Returns a group's limit minus the memory that it uses, or `None` if it has no limit.
    fn available_in(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| read_to_string(group.join(file)).unwrap_or_default();
        let limit: u64 = self.limit_files.iter().filter_map(|file| read(file).trim().parse().ok()).min()?;
        let statistics = read("memory.stat");
        let used = |key: &str| statistics.lines().find_map(|line| line.strip_prefix(key)?.parse::<u64>().ok());
        Some(limit.saturating_sub(self.used_keys.into_iter().filter_map(used).sum()))
    }
}

#[test]
fn the_tightest_group_on_the_way_counts() {
    let available_with = |files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            std::fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(path), text).unwrap();
        }
        available_bytes(root.path())
    };
    let under_slurm = [
        ("proc/self/cgroup", "0::/slurm/job_7/step_0/task_0\n"),
        ("sys/fs/cgroup/slurm/memory.max", "9000\n"),
        ("sys/fs/cgroup/slurm/job_7/memory.max", "2000\n"),
        ("sys/fs/cgroup/slurm/job_7/memory.stat", "anon_thp 1\nanon 400\nfile 1400\nshmem 100\n"),
        ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
        ("sys/fs/cgroup/slurm/job_8/memory.max", "10\n"),
    ];
    assert_eq!(available_with(&under_slurm), Some(1500));
    let with_both_versions = [
        ("proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/user/7\n0::/\n"),
        ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
        ("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "10\n"),
        ("sys/fs/cgroup/memory/user/7/memory.limit_in_bytes", "3000\n"),
        ("sys/fs/cgroup/memory/user/7/memory.stat", "rss 1\ntotal_rss 150\ntotal_shmem 50\n"),
    ];
    assert_eq!(available_with(&with_both_versions), Some(2800));
    let in_a_container = [("proc/self/cgroup", "0::/docker/f00\n"), ("sys/fs/cgroup/memory.high", "700\n")];
    assert_eq!(available_with(&in_a_container), Some(700));
    assert_eq!(available_with(&[("proc/self/cgroup", "0::/\n")]), None);
}
