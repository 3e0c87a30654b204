//! Calls from Rust to any function, and from generated code to a function in Rust.

use upshift_abi::layout::site_flags;
use upshift_abi::stub::Stub;

use crate::*;

/// A builtin in Rust.
pub type Native = fn(&mut Isolate, &Call) -> JsResult<Value>;

/// What a builtin was called with.
pub struct Call<'a> {
    /// The hole when it is constructed.
    pub this: Value,
    pub arguments: &'a [Value],
    pub callee: Object,
    /// None when it is called.
    pub new_target: Option<Object>,
}

impl Call<'_> {
    /// Undefined past the last.
    #[inline(always)]
    pub fn argument(&self, index: usize) -> Value {
        self.arguments
            .get(index)
            .copied()
            .unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from this index on.
    #[inline]
    pub fn rest(&self, first: usize) -> &[Value] {
        self.arguments.get(first..).unwrap_or_default()
    }

    /// What `Function::native` closed over.
    #[inline]
    pub fn captured(&self) -> Value {
        self.callee.as_value().expect::<Function>().context()
    }

    /// The builtin's name for messages, such as `Map.prototype.get`.
    pub fn callee_name(&self, isolate: &Isolate) -> String {
        let Some(site) = self.callee.call_site() else {
            return String::new();
        };
        let name = site.debug_name(isolate);
        match site.holder_intrinsic() {
            Intrinsic::Global | Intrinsic::Natives => name,
            holder => format!("{}.{name}", holder.path()),
        }
    }

    /// The receiver, or a TypeError if it has another type.
    #[inline(always)]
    pub fn this_as<T: HeapType>(&self, isolate: &Isolate) -> JsResult<T> {
        self.this
            .cast()
            .ok_or_else(|| self.incompatible_receiver(isolate))
    }

    #[cold]
    pub fn incompatible_receiver(&self, isolate: &Isolate) -> Thrown {
        isolate.type_error(format!(
            "Method {} called on incompatible receiver {}",
            self.callee_name(isolate),
            self.this.describe(isolate)
        ))
    }

    /// The new target, or a TypeError if the constructor was called without `new`.
    #[inline]
    pub fn require_new(&self, isolate: &Isolate) -> JsResult<Object> {
        self.new_target.ok_or_else(|| {
            isolate.type_error(format!(
                "Constructor {} requires 'new'",
                self.callee_name(isolate)
            ))
        })
    }
}

type Enter = unsafe extern "C" fn(usize, u64, u64, usize, u64, *const Value) -> u64;

impl Value {
    /// Call. It throws a TypeError if this is not callable.
    #[inline]
    pub fn call(self, isolate: &mut Isolate, this: Value, arguments: &[Value]) -> JsResult<Value> {
        self.require_callable(isolate)?
            .enter(isolate, Value::UNDEFINED, this, arguments)
    }

    /// Construct. It throws a TypeError if this is not a constructor.
    pub fn construct(
        self,
        isolate: &mut Isolate,
        arguments: &[Value],
        new_target: Value,
    ) -> JsResult<Object> {
        let Some(site) = self
            .as_object()
            .filter(|_| self.is_constructor())
            .and_then(Object::call_site)
        else {
            return Err(
                isolate.type_error(format!("{} is not a constructor", self.describe(isolate)))
            );
        };
        let receiver = if site.has_flag(site_flags::NEEDS_RECEIVER) {
            Object::for_new_target(isolate, new_target.expect())?.into()
        } else {
            Value::HOLE
        };
        Ok(self
            .enter(isolate, new_target, receiver, arguments)?
            .as_object()
            .unwrap_or_else(|| receiver.expect()))
    }

    /// Calls with these registers, unchecked. A generator is resumed with itself as the new target.
    #[inline]
    pub fn enter(
        self,
        isolate: &mut Isolate,
        new_target: Value,
        this: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        assert!(self.is_callable());
        // SAFETY: the stub has this signature, and the callee is callable.
        let result = Value::from_bits(unsafe {
            let enter: Enter =
                std::mem::transmute(isolate.cage_word::<usize>(Stub::Enter.offset()));
            enter(
                isolate.base(),
                self.bits(),
                new_target.bits(),
                arguments.len(),
                this.bits(),
                arguments.as_ptr(),
            )
        });
        if result == Value::EXCEPTION {
            Err(Thrown(()))
        } else {
            Ok(result)
        }
    }
}

impl Isolate {
    /// Lends any number of values as a slice, such as the arguments of a call.
    pub fn with_slice<T>(
        &mut self,
        values: impl Iterator<Item = Value>,
        run: impl FnOnce(&mut Self, &[Value]) -> T,
    ) -> T {
        let mut few = [Value::UNDEFINED; 8];
        if values.size_hint().1.is_some_and(|most| most <= few.len()) {
            let count = few
                .iter_mut()
                .zip(values)
                .map(|(place, value)| *place = value)
                .count();
            return run(self, &few[..count]);
        }
        let values: Vec<Value> = values.collect();
        self.roots
            .in_transit
            .borrow_mut()
            .push((values.as_ptr() as usize, values.len()));
        let result = run(self, &values);
        self.roots.in_transit.borrow_mut().pop();
        result
    }
}
