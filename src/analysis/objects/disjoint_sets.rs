//! Union-find over the numbers from 0.

/// A union-find forest. A member's parent is never a higher number, and a set's lowest member is its own parent.
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// Returns the lowest member of the set that holds `member`.
    #[inline]
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            let grandparent = self.parents[self.parents[member]];
            self.parents[member] = grandparent;
            member = grandparent;
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let roots = [self.root(a), self.root(b)];
        self.parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }

    /// Returns each member's set number, with the sets numbered from 0 in the order of their lowest members.
    pub fn into_set_numbers(self) -> Vec<usize> {
        let mut numbers = self.parents;
        let mut sets_so_far = 0;
        for member in 0..numbers.len() {
            // A parent is never after its child, so it has been replaced with its set's number by now.
            let parent = numbers[member];
            numbers[member] = if parent == member { sets_so_far } else { numbers[parent] };
            sets_so_far += usize::from(parent == member);
        }
        numbers
    }
}
