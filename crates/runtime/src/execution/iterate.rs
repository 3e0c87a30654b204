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
    #[inline(always)]
    pub fn step(self, isolate: &mut Isolate) -> JsResult<Option<Value>> {
        isolate.check_interrupts()?;
        match self.step_builtin(isolate) {
            Some(step) => Ok(step),
            None => self.call_next(isolate),
        }
    }

    fn call_next(self, isolate: &mut Isolate) -> JsResult<Option<Value>> {
        let result = self.next.call(isolate, self.iterator.into(), &[])?;
        let result = result
            .as_object()
            .ok_or_else(|| isolate.not_iterator_result(result))?;
        if result.shape() == iterator_result_shape(isolate) {
            return Ok((!result.get_field(DONE).to_boolean()).then(|| result.get_field(VALUE)));
        }
        if result.get(isolate, names::DONE)?.to_boolean() {
            Ok(None)
        } else {
            result.get(isolate, names::VALUE).map(Some)
        }
    }

    /// The step, if `next` is a builtin whose work can be done without calling it.
    #[inline(always)]
    fn step_builtin(self, isolate: &Isolate) -> Option<Option<Value>> {
        let site = self.next.cast::<Function>()?.site();
        // The pairs that it makes belong to its realm.
        (site.realm() == isolate.realm()).then_some(())?;
        match site.holder_intrinsic() {
            Intrinsic::ArrayIteratorPrototype => self
                .iterator
                .cast::<ArrayIterator>()?
                .try_step(isolate)
                .map(Some),
            Intrinsic::StringIteratorPrototype => {
                Some(self.iterator.cast::<StringIterator>()?.step(isolate))
            }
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

impl ArrayIterator {
    /// CreateArrayIterator.
    pub fn new(isolate: &Isolate, iterated: Object, kind: IterationKind) -> Self {
        let iterator: Self = Object::of_type(
            isolate,
            isolate.intrinsic(Intrinsic::ArrayIteratorPrototype),
        );
        iterator.set_iterated(iterated.into());
        iterator.set_kind(kind as i32);
        iterator
    }

    /// The iterator that a loop over a plain array did without, as it would be before this index.
    pub fn of_values(isolate: &Isolate, array: Object, index: u32) -> Self {
        let iterator = Self::new(isolate, array, IterationKind::Values);
        iterator.set_index(Value::integer(isolate, index));
        iterator
    }

    /// What its `next` yields, if that is an element that is there. Otherwise it stays as it is.
    #[inline]
    fn try_step(self, isolate: &Isolate) -> Option<Value> {
        let (iterated, key) = (self.iterated().as_object()?, self.index());
        let index = key.as_smi()? as u32;
        let has_own_length =
            iterated.cast::<Array>().is_some() || iterated.cast::<TypedArray>().is_some();
        let value = iterated
            .stored_element(isolate, index)
            .filter(|_| has_own_length)?;
        self.set_index(Value::integer(isolate, index + 1));
        let entry = [key, value];
        let part = entry.get(self.kind() as usize).copied();
        Some(part.unwrap_or_else(|| Array::from_values(isolate, &entry).into()))
    }
}

impl StringIterator {
    /// What its `next` does.
    #[inline]
    fn step(self, isolate: &Isolate) -> Option<Value> {
        let (string, index) = (self.iterated().expect::<Flat>(), self.index());
        let character = string.character_at(isolate, index as u32)?;
        self.set_index(index + character.length() as i32);
        Some(character.into())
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
            index += 1;
            visit(isolate, value).map_err(|thrown| {
                // The visitor may have given iterators a `return`.
                let iterator = *ArrayIterator::of_values(isolate, *array, index);
                let next = Value::UNDEFINED;
                IteratorRecord { iterator, next }.close_after(isolate, thrown)
            })?;
        }
        Ok(())
    }
}

impl Object {
    /// Get, with a fast path for an element that is there.
    #[inline]
    pub fn get_element(self, isolate: &mut Isolate, index: u32) -> JsResult<Value> {
        match self.stored_element(isolate, index) {
            Some(value) => Ok(value),
            None => self.get(isolate, index),
        }
    }

    /// An element of a fast backing store, or of a typed array.
    #[inline(always)]
    pub fn stored_element(self, isolate: &Isolate, index: u32) -> Option<Value> {
        if !self.elements_kind().is_fast() {
            return self.cast::<TypedArray>()?.element(isolate, index as usize);
        }
        let value = (index < self.capacity()).then(|| self.fast_element(isolate, index));
        value.filter(|value| !value.is_hole())
    }

    /// CreateIteratorResultObject.
    #[inline]
    pub fn iterator_result(isolate: &Isolate, value: Value, is_done: bool) -> Self {
        Self::with_fields(
            isolate,
            iterator_result_shape(isolate),
            [value, is_done.into()],
        )
    }
}

// The fields of an iterator's result.
const VALUE: u32 = 0;
const DONE: u32 = 1;

/// The shape that the literal `{ value, done }` has.
#[inline(always)]
fn iterator_result_shape(isolate: &Isolate) -> Shape {
    let realm = isolate.realm();
    realm.cached(Cached::IteratorResult, || {
        realm.literal_shape(isolate, &[names::VALUE, names::DONE])
    })
}

impl Isolate {
    pub fn not_iterator_result(&self, value: Value) -> Thrown {
        self.type_error(format!(
            "Iterator result {} is not an object",
            value.describe(self).trim_matches('"')
        ))
    }
}
