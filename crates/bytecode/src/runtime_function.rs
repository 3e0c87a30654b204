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
}
