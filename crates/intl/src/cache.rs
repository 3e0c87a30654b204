//! The formatters that an isolate used last. Making one takes far longer than using it, and
//! `toLocaleString` asks for one at every call.

use std::cell::RefCell;
use std::sync::Arc;

use upshift_runtime::*;

/// How many of each kind are kept.
const CAPACITY: usize = 32;

pub trait Shared: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Shared for T {}

/// The latest is first.
struct Recent<K, V>(RefCell<Vec<(K, Arc<V>)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

#[inline]
pub fn find<K: Shared, V: Shared>(
    isolate: &Isolate,
    is_wanted: impl Fn(&K) -> bool,
) -> Option<Arc<V>> {
    let mut entries = isolate.extension::<Recent<K, V>>().0.borrow_mut();
    let index = entries.iter().position(|(key, _)| is_wanted(key))?;
    if index > 0 {
        entries[..=index].rotate_right(1);
    }
    Some(Arc::clone(&entries[0].1))
}

pub fn keep<K: Shared, V: Shared>(isolate: &Isolate, key: K, value: Arc<V>) -> Arc<V> {
    let mut entries = isolate.extension::<Recent<K, V>>().0.borrow_mut();
    entries.truncate(CAPACITY - 1);
    entries.insert(0, (key, Arc::clone(&value)));
    value
}

/// What `make` gives for the key, now or at an earlier call.
pub fn by_key<K: Shared + Clone + PartialEq, V: Shared>(
    isolate: &Isolate,
    key: K,
    make: impl FnOnce(K) -> V,
) -> Arc<V> {
    find(isolate, |known: &K| *known == key)
        .unwrap_or_else(|| keep(isolate, key.clone(), Arc::new(make(key))))
}

/// Skips `create` too, for arguments whose reading no script could observe: at most one tag, and no
/// options. `context` is whatever else the result depends on.
#[inline]
pub fn by_arguments<C: Shared + PartialEq, V: Shared>(
    isolate: &mut Isolate,
    context: C,
    [locales, options]: [Value; 2],
    create: impl FnOnce(&mut Isolate, [Value; 2]) -> JsResult<Arc<V>>,
) -> JsResult<Arc<V>> {
    let tag = locales.as_string().and_then(JsString::as_flat);
    if !options.is_undefined() || (tag.is_none() && !locales.is_undefined()) {
        return create(isolate, [locales, options]);
    }
    let is_wanted = |(known_context, known_tag): &(C, Option<String>)| {
        let known_tag = known_tag.as_ref().map(|tag| Units::Latin1(tag.as_bytes()));
        *known_context == context && known_tag == tag.map(|tag| tag.units(isolate))
    };
    if let Some(found) = find(isolate, is_wanted) {
        return Ok(found);
    }
    let created = create(isolate, [locales, options])?;
    let tag = tag.map(|tag| tag.units(isolate).to_string());
    Ok(keep(isolate, (context, tag), created))
}
