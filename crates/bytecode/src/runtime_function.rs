//! The rarer operations, which `CallRuntime` reaches. Each returns undefined unless it says more.

macro_rules! runtime_functions {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum RuntimeFunction {
            $($(#[$doc])* $name),*
        }

        impl RuntimeFunction {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }
        }
    };
}

runtime_functions! {
    /// (message): throws a TypeError.
    ThrowTypeError,
    /// (message): throws a ReferenceError.
    ThrowReferenceError,
    /// (name, arguments…): calls the `%name(…)` that a builtin or a test asks for, and that no
    /// bytecode serves. Gives its result.
    CallIntrinsic,

    /// (vars, functions, lets, consts, is_eval): the checks and the bindings of
    /// GlobalDeclarationInstantiation, or of a global eval. The first four are arrays of names.
    /// Function bindings start as undefined; `StaGlobal` then stores the closures.
    DeclareGlobals,
    /// (name): `delete name` for a global. Gives a boolean.
    DeleteGlobal,
    /// (callee, source, scope): if `callee` is this realm's `eval` and `source` is a string, gives
    /// the compiled code closed over the current context. Otherwise gives `callee`.
    ResolveEval,
    /// (): gives an object without a prototype, for the variables that a sloppy eval declares.
    CreateVariableObject,
    /// (object, name): gives whether a `with` object binds the name, minding `Symbol.unscopables`.
    WithHasBinding,

    /// (constructor, superclass or the hole): wires up a class, and gives its prototype object.
    DefineClass,
    /// (object, key, function, enumerable): defines a method, and names it if it has no name.
    DefineMethod,
    /// (object, key, function, enumerable): likewise.
    DefineGetter,
    /// (object, key, function, enumerable): likewise.
    DefineSetter,
    /// (function, key): names an anonymous function or class after a computed key.
    SetFunctionName,
    /// (description): gives a new private name.
    CreatePrivateName,
    /// (receiver, start, key): gives `super[key]`, looked up from `start`.
    GetFromSuper,
    /// (receiver, start, key, value, is_strict): `super[key] = value`.
    SetOnSuper,

    /// (object, value): `__proto__: value` in an object literal.
    SetLiteralPrototype,
    /// (target, source, excluded keys…): CopyDataProperties.
    CopyDataProperties,

    /// (name, is_eval): for a function in a block of global code (Annex B.3.2). Unless the name is
    /// a global `let`, `const` or `class`, or CanDeclareGlobalVar refuses it, declares it as a
    /// `var` and gives true. Otherwise gives false.
    DeclareHoistedGlobal,

    /// (value): throws the TypeError for a value that is not iterable.
    ThrowNotIterable,
    /// (result): what a derived constructor returned is no object, or is undefined without `super()`.
    ThrowBadConstructorResult,
    /// (array, index): gives the iterator that has just yielded the array's element at the index.
    CreateArrayIterator,
    /// (iterator): IteratorClose after a normal completion.
    CloseIterator,
    /// (iterator): IteratorClose after a throw, so whatever it throws itself is dropped.
    CloseIteratorQuietly,
    /// (value): gives the iterator of GetIterator(value, async), which wraps a synchronous one if
    /// need be. Does not read the `next` of what it gives.
    GetAsyncIterator,

    /// (generator, value): subscribes to PromiseResolve(value), which may throw, so that its
    /// outcome resumes the generator with mode 0 or 2. The caller then suspends. Gives the promise
    /// of an async function or module, and undefined for an async generator.
    /// Gives null if the caller is to go on at once, as if it had been resumed with mode 0.
    Await,
    /// (generator, value): resolves the promise of an async function or module, and gives it.
    AsyncResolve,
    /// (generator, reason): rejects the promise of an async function or module, and gives it.
    AsyncReject,

    /// (specifier, options): `import(…)` from the calling function's source. Gives a promise.
    DynamicImport,
    /// (): gives the `import.meta` of the calling function's module.
    ImportMeta,

    /// (value, is_async): gives GetDisposeMethod for a value that is not null or undefined. Throws
    /// a TypeError if it is no object or has no such method.
    GetDisposeMethod,
    /// (error, suppressed): gives a new SuppressedError.
    CreateSuppressedError,
}
