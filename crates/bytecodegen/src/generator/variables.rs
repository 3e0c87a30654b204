//! Reading and writing variables, wherever they live.
//!
//! `with` and sloppy `eval` need no look-up by name in contexts: the scopes that might bind a name
//! at run time are known, so the code asks each one's object in turn, and otherwise carries on to
//! the variable that it would have used anyway.

use upshift_syntax::scope::{Resolution, ScopeKind};

use super::*;

impl Generator<'_, '_> {
    fn depth_to(&self, scope: ScopeId) -> u32 {
        self.context_depth() - self.unit.context_depths[scope.index()]
    }

    pub(super) fn load_slot(&mut self, scope: ScopeId, index: u32, is_immutable: bool) {
        self.emit(match (self.depth_to(scope), is_immutable) {
            (0, false) => I::LdaCurrentContextSlot { index },
            (0, true) => I::LdaImmutableCurrentContextSlot { index },
            (depth, false) => I::LdaContextSlot { depth, index },
            (depth, true) => I::LdaImmutableContextSlot { depth, index },
        });
    }

    pub(super) fn store_slot(&mut self, scope: ScopeId, index: u32) {
        self.emit(match self.depth_to(scope) {
            0 => I::StaCurrentContextSlot { index },
            depth => I::StaContextSlot { depth, index },
        });
    }

    pub(super) fn extension_object(&mut self, scope: ScopeId) -> Register {
        self.load_slot(scope, self.scopes[scope].extension_slot(), true);
        self.code.spill()
    }

    fn load_global(&mut self, name: Name, inside_typeof: bool) {
        let kind = SlotKind::LoadGlobal {
            name: self.name_constant(name),
            inside_typeof,
        };
        let slot = self.code.shared_slot(kind, Some(SlotKey::Global));
        self.emit(I::LdaGlobal { slot });
    }

    fn store_global(&mut self, name: Name, mode: StoreMode) {
        let kind = SlotKind::StoreGlobal {
            name: self.name_constant(name),
            mode,
        };
        let slot = self.code.shared_slot(kind, Some(SlotKey::Global));
        self.emit(I::StaGlobal { slot });
    }

    fn register_of(&self, variable: VariableId) -> Register {
        self.unit.registers[variable.index()].expect("a variable is used inside its scope")
    }

    /// Loads a variable without checking for its dead zone.
    pub(super) fn load_variable(&mut self, id: VariableId) {
        let variable = &self.scopes[id];
        match variable.location {
            Location::Parameter(_) | Location::Local => self.code.load(self.register_of(id)),
            Location::Context(index) => {
                self.load_slot(variable.scope, index, !variable.is_reassigned());
            }
            Location::Import(_) | Location::Export(_) | Location::Global => {
                self.load_global(variable.name, false);
            }
            Location::Unused | Location::Extension => unreachable!("no reference resolves to it"),
        }
    }

    /// Stores the accumulator in a variable, with no checks, and preserves it.
    pub(super) fn initialize_variable(&mut self, id: VariableId) {
        let variable = &self.scopes[id];
        match variable.location {
            Location::Unused => {}
            Location::Parameter(_) | Location::Local => self.code.store(self.register_of(id)),
            Location::Context(index) => self.store_slot(variable.scope, index),
            Location::Global if variable.kind.is_var() => {
                self.store_global(variable.name, StoreMode::Sloppy);
            }
            Location::Import(_) | Location::Export(_) | Location::Global => {
                self.store_global(variable.name, StoreMode::Define);
            }
            Location::Extension => self.with_temporaries(|this| {
                let value = this.code.spill();
                let object = this.extension_object(variable.scope);
                this.code.load(value);
                this.set_named(object, variable.name, StoreMode::Sloppy);
            }),
        }
    }

    /// The variable that a reference means, if this code keeps it in a register or a context. The
    /// runtime does the checks for the others.
    pub(super) fn own_variable(&self, reference: ReferenceId) -> Option<VariableId> {
        self.scopes[reference].variable().filter(|&variable| {
            let location = self.scopes[variable].location;
            !matches!(
                location,
                Location::Import(_) | Location::Export(_) | Location::Global
            )
        })
    }

    /// The register that can stand for a reference, and whether its value may change.
    pub(super) fn plain_register(&self, reference: ReferenceId) -> Option<(Register, bool)> {
        let reference = &self.scopes[reference];
        let id = reference
            .variable()
            .filter(|_| !reference.is_dynamic && !reference.needs_hole_check)?;
        let variable = &self.scopes[id];
        matches!(variable.location, Location::Parameter(_) | Location::Local)
            .then(|| (self.register_of(id), variable.is_reassigned()))
    }

    /// Loads what a reference resolved to, whatever may shadow that at run time.
    pub(super) fn load_static(&mut self, id: ReferenceId, inside_typeof: bool) {
        let reference = &self.scopes[id];
        if let Some(variable) = self.own_variable(id) {
            self.load_variable(variable);
            if reference.needs_hole_check {
                let name = self.name_constant(reference.name);
                self.emit(I::ThrowIfHole { name });
            }
        } else if reference.name == Name::THIS {
            self.emit(I::LdaUndefined {});
            let scopes = self.scopes;
            if !scopes
                .ancestors(self.scope)
                .any(|scope| scopes[scope].kind == ScopeKind::Module)
            {
                self.emit(I::ConvertReceiver {});
            }
        } else if reference.name == Name::UNDEFINED && reference.resolution == Resolution::Global {
            self.emit(I::LdaUndefined {});
        } else {
            self.load_global(reference.name, inside_typeof);
        }
    }

    pub(super) fn load_reference(&mut self, id: ReferenceId, inside_typeof: bool) {
        if self.scopes[id].is_dynamic {
            self.with_temporaries(|this| {
                let base = this.find_binding_object(id, None);
                this.load_dynamic(id, base, inside_typeof);
            });
        } else {
            self.load_static(id, inside_typeof);
        }
    }

    /// Assigns the accumulator to what a reference resolved to, and preserves it.
    pub(super) fn assign_static(&mut self, id: ReferenceId) {
        let reference = &self.scopes[id];
        let Some(variable) = self.own_variable(id) else {
            return self.store_global(reference.name, self.assignment_mode());
        };
        if reference.needs_hole_check {
            self.with_temporaries(|this| {
                let value = this.code.spill();
                this.load_static(id, false);
                this.code.load(value);
            });
        }
        match self.scopes[variable].kind {
            VariableKind::OwnName if !self.is_strict => {}
            kind if kind.is_immutable() => {
                self.throw_type_error("Assignment to constant variable.")
            }
            _ => self.initialize_variable(variable),
        }
    }

    /// Gives a register with the object that binds a dynamic reference, or undefined if none does.
    /// `receiver` gets the same if that is a `with` object, and otherwise undefined.
    pub(super) fn find_binding_object(
        &mut self,
        id: ReferenceId,
        receiver: Option<Register>,
    ) -> Register {
        let scopes = self.scopes;
        let name = scopes[id].name;
        let variable = scopes[id].variable().map(|variable| &scopes[variable]);
        let base = self.code.allocate();
        let [found, found_with] = self.code.labels();
        for scope in scopes.ancestors(self.scope) {
            let home = variable.filter(|variable| variable.scope == scope);
            if scopes[scope].has_extension()
                && home.is_none_or(|it| it.kind == VariableKind::OwnName)
            {
                self.load_slot(scope, scopes[scope].extension_slot(), true);
                self.code.store(base);
                if scopes[scope].kind == ScopeKind::With {
                    let arguments = [Argument::Register(base), Argument::Name(name)];
                    self.call_runtime(RuntimeFunction::WithHasBinding, &arguments);
                    self.code.jump_if(Condition::Truthy, found_with);
                } else {
                    self.load_name(name);
                    self.test_has(base);
                    self.code.jump_if(Condition::Truthy, found);
                }
            }
            if home.is_some() {
                break;
            }
        }
        self.emit(I::LdaUndefined {});
        self.code.store(base);
        self.code.bind(found);
        let done = self.code.label();
        if let Some(receiver) = receiver {
            self.emit(I::LdaUndefined {});
            self.code.store(receiver);
            self.code.jump(done);
        }
        self.code.bind(found_with);
        if let Some(receiver) = receiver {
            self.code.copy(base, receiver);
        }
        self.code.bind(done);
        base
    }

    /// An object may lose a binding after it was found, which strict code takes for an error.
    /// Otherwise leaves in the accumulator whether it is still there.
    fn check_still_bound(&mut self, base: Register, name: Name) {
        self.load_name(name);
        self.test_has(base);
        if self.is_strict {
            let present = self.code.label();
            self.code.jump_if(Condition::Truthy, present);
            self.throw_reference_error(&format!(
                "{} is not defined",
                self.unit.names.display(name)
            ));
            self.code.bind(present);
        }
    }

    pub(super) fn load_dynamic(&mut self, id: ReferenceId, base: Register, inside_typeof: bool) {
        let name = self.scopes[id].name;
        let [unbound, present, done] = self.code.labels();
        self.code.load(base);
        self.code.jump_if(Condition::Undefined, unbound);
        self.check_still_bound(base, name);
        self.code.jump_if(Condition::Truthy, present);
        self.emit(I::LdaUndefined {});
        self.code.jump(done);
        self.code.bind(present);
        self.get(base, name);
        self.code.jump(done);
        self.code.bind(unbound);
        self.load_static(id, inside_typeof);
        self.code.bind(done);
    }

    pub(super) fn assign_dynamic(&mut self, id: ReferenceId, base: Register) {
        let name = self.scopes[id].name;
        let [unbound, done] = self.code.labels();
        self.with_temporaries(|this| {
            let value = this.code.spill();
            this.code.load(base);
            this.code.jump_if(Condition::Undefined, unbound);
            this.check_still_bound(base, name);
            this.code.load(value);
            this.set_named(base, name, this.assignment_mode());
            this.code.jump(done);
            this.code.bind(unbound);
            this.code.load(value);
            this.assign_static(id);
            this.code.bind(done);
        });
    }

    pub(super) fn delete_reference(&mut self, id: ReferenceId) {
        let reference = &self.scopes[id];
        let done = self.code.label();
        if reference.is_dynamic {
            let unbound = self.code.label();
            let object = self.find_binding_object(id, None);
            self.code.load(object);
            self.code.jump_if(Condition::Undefined, unbound);
            self.load_name(reference.name);
            self.emit(I::DeleteSloppy { object });
            self.code.jump(done);
            self.code.bind(unbound);
        }
        match reference.resolution {
            Resolution::Global => {
                self.call_runtime(
                    RuntimeFunction::DeleteGlobal,
                    &[Argument::Name(reference.name)],
                );
            }
            _ => self.emit(I::LdaFalse {}),
        }
        self.code.bind(done);
    }
}
