//! Realms.

use std::fmt;

use upshift_runtime::{self as runtime, Handle};

use crate::{Context, Result};

/// A global object with builtins and modules of its own, within an isolate.
///
/// Realms keep scripts from changing each other's globals. They share the isolate's heap and limits,
/// and values pass freely between them. One is collected like any value.
///
/// ```
/// let mut js = upshift::Isolate::new()?;
/// let realm = upshift::Realm::new(&mut js)?;
/// realm.enter(&mut js, |js| js.eval::<()>("Array.prototype.mine = 1"))?;
/// assert!(js.eval::<bool>("[].mine === undefined")?);
/// # Ok::<(), upshift::Error>(())
/// ```
#[derive(Clone)]
pub struct Realm(pub(crate) Handle);

impl Realm {
    /// A realm with only the standard globals, which are made when they are first used.
    pub fn new(js: &mut Context) -> Result<Self> {
        js.run(|js| {
            js.raw_mut().reserve_memory(0)?;
            Ok(Self(js.raw().new_handle(runtime::Realm::new(js.raw()))))
        })
    }

    /// The realm of the running function, or the one that was entered. At first it is the realm
    /// that the isolate starts with.
    pub fn current(js: &Context) -> Self {
        Self(js.raw().new_handle(js.raw().realm()))
    }

    /// Runs a closure with this as the current realm.
    pub fn enter<T>(
        &self,
        js: &mut Context,
        run: impl FnOnce(&mut Context) -> Result<T>,
    ) -> Result<T> {
        js.run(|js| {
            let realm = js.open(&self.0)?.expect();
            js.raw_mut().in_realm(realm, |isolate| {
                Context::wrap_mut(isolate).call_out(|js| Ok(run(js)))
            })
        })?
    }
}

impl fmt::Debug for Realm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Realm").finish_non_exhaustive()
    }
}
