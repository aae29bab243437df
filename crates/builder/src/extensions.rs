//! State that other crates keep for their own commands.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

/// At most one value of each type. A clone shares the values, until it stores others in their place.
#[derive(Clone, Debug, Default)]
pub struct Extensions(BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>);

impl Extensions {
    /// Stores a value, in place of any other of its type.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.insert(TypeId::of::<T>(), Arc::new(value));
    }

    /// The value of this type, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The value of this type, which is stored first if there is none.
    pub fn get_or_default<T: Any + Default + Send + Sync>(&mut self) -> &T {
        let value = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Arc::<T>::default());
        value.downcast_ref().expect("each value is stored under its own type")
    }
}
