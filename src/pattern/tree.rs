//! The arena behind a pattern, and the builder that fills it.

use super::prominence::{Prominence, tiers};
use super::square::{EMPTY_QUAD, Id, Intern, Quad, Root, Squares, hash_quad};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::error::{Error, Result};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::limits::MAX_LEVEL;
use crate::platform::stack::deeper;
use crate::rule::Rule;
use hashbrown::HashTable;
use std::borrow::Cow;
use std::sync::OnceLock;

/// An immutable quadtree, stored in two arenas: one of leaves and one of nodes. Index 0 of each is the empty square,
/// children come before their parents, and the root is as small as it can be.
#[derive(Clone)]
pub(crate) struct Tree {
    pub leaves: Vec<Leaf>,
    pub nodes: Vec<Quad>,
    pub root: Root,
    pub scale: Scale,
    /// The density of each square, computed when a picture first needs it.
    densities: OnceLock<Densities>,
    /// The same for the leading state of each square.
    prominence: OnceLock<Box<Prominence>>,
}

/// The share of live cells in each square of a tree.
#[derive(Clone)]
struct Densities {
    leaves: Vec<f32>,
    nodes: Vec<f32>,
}

impl Densities {
    fn of(tree: &Tree) -> Self {
        let of_leaf = |leaf: &Leaf| leaf.population(tree.scale) as f32 / tree.scale.leaf_side().pow(2) as f32;
        let mut densities = Self { leaves: tree.leaves.iter().map(of_leaf).collect(), nodes: vec![0.0] };
        for children in &tree.nodes[1..] {
            let sum: f32 = children.iter().map(|&child| densities.get(child)).sum();
            densities.nodes.push(sum / 4.0);
        }
        densities
    }

    fn get(&self, id: Id) -> f32 {
        if id.is_leaf() { self.leaves[id.index()] } else { self.nodes[id.index()] }
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self::empty(Scale::BIT)
    }
}

impl Squares for Tree {
    #[inline]
    fn children(&self, node: Id) -> Quad {
        self.nodes[node.index()]
    }

    #[inline]
    fn cells(&self, leaf: Id) -> &Leaf {
        &self.leaves[leaf.index()]
    }

    fn scale(&self) -> Scale {
        self.scale
    }
}

impl Tree {
    pub fn empty(scale: Scale) -> Self {
        Self::with_room(scale, 0, 0)
    }

    /// Creates an empty tree with capacity for the given numbers of leaves and nodes.
    pub fn with_room(scale: Scale, leaves: usize, nodes: usize) -> Self {
        let (mut leaves, mut nodes) = (Vec::with_capacity(1 + leaves), Vec::with_capacity(1 + nodes));
        leaves.push(Leaf::EMPTY);
        nodes.push(EMPTY_QUAD);
        Self { leaves, nodes, root: Root::EMPTY, scale, densities: OnceLock::new(), prominence: OnceLock::new() }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.leaves) + size_of_val(&*self.nodes)) as u64
    }

    /// Returns the fraction of a square's cells that are alive. The first call computes it for all squares.
    pub fn density(&self, id: Id) -> f32 {
        self.densities.get_or_init(|| Densities::of(self)).get(id)
    }

    /// Returns the prominence of the states under a rule. The first call computes it for all squares.
    pub fn prominence(&self, rule: &Rule) -> Cow<'_, Prominence> {
        let tiers = tiers(rule);
        let compute = || Prominence::new(&self.leaves, &self.nodes, self.scale, tiers);
        let known = self.prominence.get_or_init(|| Box::new(compute()));
        if known.tiers == tiers { Cow::Borrowed(known) } else { Cow::Owned(compute()) }
    }

    /// Copies the squares reachable from `root` out of a store into a new tree.
    pub fn copied(from: &impl Squares, root: Root) -> Self {
        fn copy(from: &impl Squares, id: Id, tree: &mut Tree, copies: &mut Map<Id, Id>) -> Id {
            if id.is_empty() {
                return id;
            } else if let Some(&copy) = copies.get(&id) {
                return copy;
            }
            let copy = if id.is_leaf() {
                tree.leaves.push(*from.cells(id));
                Id::leaf(tree.leaves.len() - 1)
            } else {
                let children = deeper(|| from.children(id).map(|child| copy(from, child, tree, copies)));
                tree.nodes.push(children);
                Id::node(tree.nodes.len() - 1)
            };
            copies.insert(id, copy);
            copy
        }
        let mut tree = Self::empty(from.scale());
        tree.root = Root { id: copy(from, root.id, &mut tree, &mut Map::default()), ..root };
        tree
    }

    /// Adds every square to another store, and returns the root there.
    pub fn add_to<S: Intern>(&self, store: &mut S) -> Result<Root, S::Full> {
        assert_eq!(self.scale, store.scale());
        let leaves = store.all_leaves(&self.leaves)?;
        let mut nodes = vec![Id::EMPTY];
        for quad in &self.nodes[1..] {
            nodes.push(store.node(quad.map(|id| if id.is_leaf() { leaves[id.index()] } else { nodes[id.index()] }))?);
        }
        Ok(Root { id: nodes[self.root.id.index()], ..self.root })
    }

    /// Returns whether two trees hold the same cells. They must have the same scale.
    pub fn same_cells(&self, other: &Self) -> bool {
        assert_eq!(self.scale, other.scale);
        let mut matches = Map::default();
        let mut pending = vec![(self.root.id, other.root.id)];
        while let Some((ours, theirs)) = pending.pop() {
            let same = match matches.insert(ours, theirs) {
                Some(known) => known == theirs,
                None if ours.is_empty() || theirs.is_empty() => ours == theirs,
                None if self.root.level != other.root.level => false,
                None if ours.is_leaf() => self.cells(ours) == other.cells(theirs),
                None => {
                    pending.extend(self.children(ours).into_iter().zip(other.children(theirs)));
                    true
                }
            };
            if !same {
                return false;
            }
        }
        true
    }
}

/// Makes a tree, storing each distinct square once.
pub(crate) struct Builder {
    tree: Tree,
    /// The hash table of all squares. Each id is stored with the top 32 bits of its hash, so that the table can grow
    /// without reading the squares.
    index: HashTable<(u32, Id)>,
    allowance: Allowance,
}

/// The bytes that a square takes in the index, including spare capacity and the copy made while it grows.
const INDEX_BYTES: u64 = 32;

impl Builder {
    /// A builder that refuses to take more memory or time than it is allowed.
    pub fn within(allowance: &Allowance, scale: Scale) -> Self {
        Self { tree: Tree::empty(scale), index: HashTable::new(), allowance: allowance.clone() }
    }

    /// Shrinks `root` and returns the finished tree. Fails if the root's level is beyond the limit.
    pub fn finish(mut self, root: Root) -> Result<Tree> {
        self.tree.root = self.shrunk(root)?;
        if self.tree.root.level > MAX_LEVEL + self.tree.scale.0 {
            return Err(too_deep());
        }
        Ok(self.tree)
    }

    pub fn bytes(&self) -> u64 {
        self.tree.bytes() + self.index.len() as u64 * INDEX_BYTES
    }

    /// Fails if the squares so far plus `extra` bytes exceed the memory limit, if ids have run out, or if the work is
    /// cancelled or out of time.
    pub fn check(&self, extra: u64) -> Result<()> {
        if self.index.len() >= Id::LIMIT {
            return Err(Error::TooLarge("a pattern can have at most 2^31 distinct squares".into()));
        }
        self.allowance.step()?;
        self.allowance.check_memory(self.bytes().saturating_add(extra))
    }

    /// Returns the id of the stored square with this `hash` for which `holds` is true, or else stores one with `add`.
    #[inline]
    fn intern(
        &mut self,
        hash: u64,
        holds: impl Fn(&Tree, Id) -> bool,
        add: impl FnOnce(&mut Tree) -> Id,
    ) -> Result<Id> {
        let spread = |tag: u32| u64::from(tag) << 32 | u64::from(tag);
        let tag = (hash >> 32) as u32;
        if let Some(entry) = self.index.find(spread(tag), |entry| entry.0 == tag && holds(&self.tree, entry.1)) {
            return Ok(entry.1);
        }
        self.check(0)?;
        let id = add(&mut self.tree);
        self.index.insert_unique(spread(tag), (tag, id), |entry| spread(entry.0));
        Ok(id)
    }
}

/// Returns the error for a pattern that reaches beyond the largest root.
pub(crate) fn too_deep() -> Error {
    Error::TooLarge(format!("a pattern must fit a square of side 2^{MAX_LEVEL} around the origin"))
}

impl Squares for Builder {
    fn children(&self, node: Id) -> Quad {
        self.tree.children(node)
    }

    fn cells(&self, leaf: Id) -> &Leaf {
        self.tree.cells(leaf)
    }

    fn scale(&self) -> Scale {
        self.tree.scale
    }
}

impl Intern for Builder {
    type Full = Error;

    fn leaf(&mut self, cells: &Leaf) -> Result<Id> {
        if cells.is_empty() {
            return Ok(Id::EMPTY);
        }
        let add = |tree: &mut Tree| {
            tree.leaves.push(*cells);
            Id::leaf(tree.leaves.len() - 1)
        };
        self.intern(cells.hash(), |tree, id| id.is_leaf() && tree.cells(id) == cells, add)
    }

    fn node(&mut self, children: Quad) -> Result<Id> {
        if children == EMPTY_QUAD {
            return Ok(Id::EMPTY);
        }
        let add = |tree: &mut Tree| {
            tree.nodes.push(children);
            Id::node(tree.nodes.len() - 1)
        };
        self.intern(hash_quad(children), |tree, id| !id.is_leaf() && tree.children(id) == children, add)
    }
}
