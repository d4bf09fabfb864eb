//! A square as the two layers that StreamLife steps apart.

use crate::collections::Map;
use crate::engine::hashlife::intern::{Interner, StoreFull};
use crate::pattern::overlay::Overlay;
use crate::pattern::square::Id;

/// The same square in the first and in the second layer. No cell lives in both.
pub(in crate::engine::hashlife) type Layers<T> = [T; 2];

/// Returns the square that has the cells of both layers.
pub(in crate::engine::hashlife) fn merge_layers(
    interner: &mut Interner<'_>,
    layers: Layers<Id>,
) -> Result<Id, StoreFull> {
    Overlay::Union.squares(interner, layers, &mut Map::default(), &|_, _| Ok(()))
}
