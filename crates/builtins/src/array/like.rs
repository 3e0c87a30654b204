//! Array-like objects, whose indices go up to 2⁵³, and the skipping of holes in sparse ones.

use upshift_runtime::*;

use crate::common::coercible_this;

/// An object, and the length that a method found it to have.
#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Object,
    pub length: u64,
}

impl ArrayLike {
    #[inline]
    pub fn new(isolate: &mut Isolate, object: Object) -> JsResult<Self> {
        let length = object.length_of_array_like(isolate)?;
        Ok(Self { object, length })
    }

    #[inline]
    pub fn this(isolate: &mut Isolate, call: &Call) -> JsResult<Self> {
        let object = coercible_this(isolate, call)?.to_object(isolate)?;
        Self::new(isolate, object)
    }

    /// The array, if it is fast for reading and still has this length.
    #[inline]
    pub fn readable(self) -> Option<Array> {
        self.unchanged().filter(|array| array.is_fast_for_reading())
    }

    /// The same for writing.
    #[inline]
    pub fn writable(self) -> Option<Array> {
        self.unchanged().filter(|array| array.is_fast_for_writing())
    }

    #[inline]
    fn unchanged(self) -> Option<Array> {
        self.object
            .cast()
            .filter(|array: &Array| u64::from(array.len()) == self.length)
    }

    #[inline]
    pub fn get(self, isolate: &mut Isolate, index: u64) -> JsResult<Value> {
        match key(isolate, index)? {
            PropertyKey::Index(index) => self.object.get_element(isolate, index),
            name => self.object.get(isolate, name),
        }
    }

    /// HasProperty, and then Get.
    pub fn get_if_present(self, isolate: &mut Isolate, index: u64) -> JsResult<Option<Value>> {
        let key = key(isolate, index)?;
        if self.object.elements_kind().is_fast() && index < self.object.capacity().into() {
            let value = self.object.fast_element(isolate, index as u32);
            if !value.is_hole() {
                return Ok(Some(value));
            }
        }
        match self.object.has_property(isolate, key)? {
            true => self.object.get(isolate, key).map(Some),
            false => Ok(None),
        }
    }

    /// Set, or DeletePropertyOrThrow for no value.
    pub fn put(self, isolate: &mut Isolate, index: u64, value: Option<Value>) -> JsResult<()> {
        let key = key(isolate, index)?;
        match value {
            Some(value) => self.object.set(isolate, key, value),
            None => self.object.delete_or_throw(isolate, key),
        }
    }

    pub fn set_length(self, isolate: &mut Isolate, length: u64) -> JsResult<()> {
        self.object
            .set(isolate, names::LENGTH, Value::integer(isolate, length))
    }

    /// Visits the elements that are present at `count` indices, until the visitor gives a result.
    pub fn find_present<T>(
        self,
        isolate: &mut Isolate,
        start: Cursor,
        count: u64,
        mut visit: impl FnMut(&mut Isolate, u64, Value) -> JsResult<Option<T>>,
    ) -> JsResult<Option<T>> {
        for [index] in Walk::new(self.object, [start], count) {
            if let Some(value) = self.get_if_present(isolate, index)?
                && let Some(result) = visit(isolate, index, value)?
            {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    pub fn for_each_present(
        self,
        isolate: &mut Isolate,
        range: std::ops::Range<u64>,
        mut visit: impl FnMut(&mut Isolate, u64, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        let count = range.end.saturating_sub(range.start);
        self.find_present(
            isolate,
            Cursor::Up(range.start),
            count,
            |isolate, index, value| visit(isolate, index, value).map(|()| None::<()>),
        )
        .map(drop)
    }

    /// Moves elements and holes, starting at the top if `is_downward`.
    pub fn move_elements(
        self,
        isolate: &mut Isolate,
        from: u64,
        to: u64,
        count: u64,
        is_downward: bool,
    ) -> JsResult<()> {
        let cursor = |start| {
            if is_downward {
                Cursor::Down(start + count)
            } else {
                Cursor::Up(start)
            }
        };
        for [from, to] in Walk::new(self.object, [cursor(from), cursor(to)], count) {
            let value = self.get_if_present(isolate, from)?;
            self.put(isolate, to, value)?;
        }
        Ok(())
    }

    /// Deletes `count` elements.
    pub fn delete_elements(self, isolate: &mut Isolate, start: Cursor, count: u64) -> JsResult<()> {
        Walk::new(self.object, [start], count)
            .try_for_each(|[index]| self.put(isolate, index, None))
    }
}

/// The key of an index. Every step of a long loop comes here, so it also serves interrupts.
#[inline]
pub fn key(isolate: &mut Isolate, index: u64) -> JsResult<PropertyKey> {
    isolate.check_interrupts()?;
    Ok(PropertyKey::from_integer(isolate, index))
}

/// A place between two elements, and a direction.
#[derive(Clone, Copy)]
pub enum Cursor {
    Up(u64),
    Down(u64),
}

impl Cursor {
    fn advanced(self, steps: u64) -> Self {
        match self {
            Self::Up(place) => Self::Up(place + steps),
            Self::Down(place) => Self::Down(place - steps),
        }
    }

    /// The index that it is about to pass.
    fn index(self) -> u64 {
        match self {
            Self::Up(place) => place,
            Self::Down(place) => place - 1,
        }
    }

    fn steps_to(self, index: u64) -> Option<u64> {
        match self {
            Self::Up(place) => index.checked_sub(place),
            Self::Down(place) => place.checked_sub(index + 1),
        }
    }
}

/// Moves cursors in step and gives their indices, but for some steps at which all meet holes.
pub struct Walk<const N: usize> {
    object: Object,
    cursors: [Cursor; N],
    steps_left: u64,
}

impl<const N: usize> Walk<N> {
    pub fn new(object: Object, cursors: [Cursor; N], steps_left: u64) -> Self {
        Self {
            object,
            cursors,
            steps_left,
        }
    }

    fn advance(&mut self, steps: u64) {
        self.cursors = self.cursors.map(|cursor| cursor.advanced(steps));
        self.steps_left -= steps;
    }
}

impl<const N: usize> Iterator for Walk<N> {
    type Item = [u64; N];

    fn next(&mut self) -> Option<[u64; N]> {
        self.advance(absent_run(self.object, &self.cursors, self.steps_left));
        let indices = (self.steps_left > 0).then(|| self.cursors.map(Cursor::index))?;
        self.advance(1);
        Some(indices)
    }
}

/// For how many steps, up to `most`, the cursors are certain to meet only holes.
///
/// It looks afresh each time, so scripts may change the array between calls. It probes for as long
/// as a scan of the whole dictionary would take, and then scans.
#[inline]
pub fn absent_run(object: Object, cursors: &[Cursor], most: u64) -> u64 {
    let Some(sparse) = object.elements().cast::<ElementDictionary>() else {
        return 0;
    };
    let is_within_indices = |cursor: &Cursor| match *cursor {
        Cursor::Up(place) => place + most <= u32::MAX.into(),
        Cursor::Down(place) => place <= u32::MAX.into(),
    };
    if !matches!(
        object.shape().instance_type(),
        InstanceType::Array | InstanceType::Object
    ) || !cursors.iter().all(is_within_indices)
        || !object.shape().inherits_no_elements()
    {
        return 0;
    }
    // The dictionary's keys are indices plus one.
    let meets_element = |&steps: &u64| {
        let mut indices = cursors.iter().map(|cursor| cursor.advanced(steps).index());
        indices.any(|index| sparse.find(index as u32 + 1).is_some())
    };
    let probes = most.min(u64::from(sparse.capacity()) / 4);
    (0..probes).find(meets_element).unwrap_or_else(|| {
        let indices = sparse
            .entries()
            .map(|entry| u64::from(sparse.key_at(entry)) - 1);
        indices
            .flat_map(|index| {
                cursors
                    .iter()
                    .filter_map(move |cursor| cursor.steps_to(index))
            })
            .fold(most, u64::min)
    })
}
