//! What is shared by all runs that have the same key, such as the same virtual cluster.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// Tenants choose the keys, so a value that nobody has asked for in this long is dropped.
const IDLE: Duration = Duration::from_secs(3600);

/// One value for each key, made when it is first asked for.
pub struct ByKey<K, V>(Mutex<HashMap<K, (Arc<V>, Instant)>>);

impl<K: Hash + Eq, V> ByKey<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        if values.len() == values.capacity() && !values.contains_key(&key) {
            values.retain(|_, (value, asked)| Arc::strong_count(value) > 1 || now - *asked < IDLE);
        }
        let (value, asked) = values.entry(key).or_insert_with(|| (Arc::new(make()), now));
        *asked = now;
        Arc::clone(value)
    }
}
