//! The iterator protocol, for Rust code.

use crate::*;

/// What the iterator of an array, a map or a set yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IterationKind {
    Keys,
    Values,
    Entries,
}

#[derive(Clone, Copy)]
pub struct IteratorRecord {
    pub iterator: Object,
    pub next: Value,
}

impl IteratorRecord {
    /// GetIterator, for a synchronous one.
    pub fn new(isolate: &mut Isolate, iterable: Value) -> JsResult<Self> {
        let method = if iterable.is_nullish() {
            iterable
        } else {
            iterable.get(isolate, names::SYMBOL_ITERATOR)?
        };
        if !method.is_callable() {
            return Err(isolate.not_iterable(iterable));
        }
        Self::from_method(isolate, iterable, method)
    }

    pub fn from_method(isolate: &mut Isolate, iterable: Value, method: Value) -> JsResult<Self> {
        match method.call(isolate, iterable, &[])?.as_object() {
            Some(iterator) => Self::direct(isolate, iterator),
            None => {
                Err(isolate.type_error("Result of the Symbol.iterator method is not an object"))
            }
        }
    }

    /// GetIteratorDirect.
    pub fn direct(isolate: &mut Isolate, iterator: Object) -> JsResult<Self> {
        Ok(Self {
            iterator,
            next: iterator.get(isolate, names::NEXT)?,
        })
    }

    /// IteratorStepValue.
    #[inline]
    pub fn step(self, isolate: &mut Isolate) -> JsResult<Option<Value>> {
        isolate.check_interrupts()?;
        self.step_collection(isolate)
            .map_or_else(|| self.call_next(isolate), Ok)
    }

    fn call_next(self, isolate: &mut Isolate) -> JsResult<Option<Value>> {
        let result = self.next.call(isolate, self.iterator.into(), &[])?;
        let result = result
            .as_object()
            .ok_or_else(|| isolate.not_iterator_result(result))?;
        if result.get(isolate, names::DONE)?.to_boolean() {
            Ok(None)
        } else {
            result.get(isolate, names::VALUE).map(Some)
        }
    }

    /// The step, if this iterates over a map or a set with the builtin `next`.
    #[inline]
    fn step_collection(self, isolate: &Isolate) -> Option<Option<Value>> {
        match self.next.cast::<Function>()?.site().holder_intrinsic() {
            Intrinsic::MapIteratorPrototype => {
                Some(self.iterator.cast::<MapIterator>()?.step(isolate))
            }
            Intrinsic::SetIteratorPrototype => {
                Some(self.iterator.cast::<SetIterator>()?.step(isolate))
            }
            _ => None,
        }
    }

    /// IteratorClose, after a normal completion.
    pub fn close(self, isolate: &mut Isolate) -> JsResult<()> {
        let Some(method) = self
            .iterator
            .as_value()
            .get_method(isolate, names::RETURN)?
        else {
            return Ok(());
        };
        let result = method.call(isolate, self.iterator.into(), &[])?;
        if result.is_object() {
            Ok(())
        } else {
            Err(isolate.not_iterator_result(result))
        }
    }

    /// IteratorClose, after an exception, which goes on whatever closing does.
    pub fn close_after(self, isolate: &mut Isolate, thrown: Thrown) -> Thrown {
        match isolate.catch(thrown) {
            Ok(exception) => {
                _ = self.close(isolate);
                isolate.throw(exception)
            }
            Err(termination) => termination,
        }
    }

    /// Visits each value, and closes the iterator if the visitor throws.
    pub fn for_each(
        self,
        isolate: &mut Isolate,
        mut visit: impl FnMut(&mut Isolate, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        while let Some(value) = self.step(isolate)? {
            visit(isolate, value).map_err(|thrown| self.close_after(isolate, thrown))?;
        }
        Ok(())
    }
}

impl Value {
    /// Visits what an iterable yields, as `for…of` does.
    pub fn for_each(
        self,
        isolate: &mut Isolate,
        mut visit: impl FnMut(&mut Isolate, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        if !isolate.realm().is_fast_iterable(isolate, self) {
            return IteratorRecord::new(isolate, self)?.for_each(isolate, visit);
        }
        let array: Array = self.expect();
        let mut index = 0;
        while index < array.len() {
            isolate.check_interrupts()?;
            let value = array.get_element(isolate, index)?;
            visit(isolate, value)?;
            index += 1;
        }
        Ok(())
    }
}

impl Object {
    /// Get, with a fast path for an element that is there.
    #[inline]
    pub fn get_element(self, isolate: &mut Isolate, index: u32) -> JsResult<Value> {
        if self.elements_kind().is_fast() && index < self.capacity() {
            let value = self.fast_element(isolate, index);
            if !value.is_hole() {
                return Ok(value);
            }
        }
        self.get(isolate, index)
    }

    /// CreateIteratorResultObject, with the shape that the literal `{ value, done }` has.
    #[inline]
    pub fn iterator_result(isolate: &Isolate, value: Value, is_done: bool) -> Self {
        let realm = isolate.realm();
        let shape = realm.cached(Cached::IteratorResult, || {
            realm
                .literal_root(isolate, 2)
                .with_property(isolate, names::VALUE, Details::PLAIN)
                .with_property(isolate, names::DONE, Details::PLAIN)
        });
        let result = Self::allocate(isolate, shape);
        result.set_field(0, value);
        result.set_field(1, is_done);
        result
    }
}

impl Isolate {
    pub fn not_iterator_result(&self, value: Value) -> Thrown {
        self.type_error(format!(
            "Iterator result {} is not an object",
            value.describe(self).trim_matches('"')
        ))
    }
}
