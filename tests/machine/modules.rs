//! A crate's modules as its source declares them, and where each path in them leads.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, ItemMod, Lit, Meta, Token, UseTree};

/// The segments of a path. A module goes by those that follow `crate`.
pub type Segments = Vec<String>;

/// Gives the text of a file under `src/`, if there is one.
pub type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What a module says, with its tests left out.
#[derive(Default)]
pub struct Module {
    /// Every path in it, as written: in `use` trees, in code and in the arguments of macros.
    pub paths: BTreeSet<Segments>,
    /// The name of every method that it calls.
    pub methods: BTreeSet<String>,
    /// The names that `use` brings in.
    imported: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    defined: BTreeSet<String>,
    children: Vec<ItemMod>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test")
    })
}

/// The files that `#[path]` names, under any configuration.
fn named_files(meta: &Meta) -> Vec<String> {
    match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(file), .. }) => vec![file.value()],
            _ => Vec::new(),
        },
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let inner = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).unwrap();
            inner.iter().flat_map(named_files).collect()
        }
        _ => Vec::new(),
    }
}

/// Each name that stands between a dot and parentheses.
fn methods_in(tokens: TokenStream) -> Vec<String> {
    let method = |three: &[TokenTree]| match three {
        [TokenTree::Punct(dot), TokenTree::Ident(name), TokenTree::Group(_)] if dot.as_char() == '.' => {
            Some(name.to_string())
        }
        _ => None,
    };
    Vec::from_iter(tokens).windows(3).filter_map(method).collect()
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Segments) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(tree, path.clone());
                }
                return;
            }
            UseTree::Glob(_) => {
                self.globs.push(path.clone());
                self.paths.insert(path);
                return;
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(renamed) => (&renamed.ident, Some(renamed.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        self.imported.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.paths.insert(path);
    }

    /// A macro's arguments have no syntax tree, so their paths are picked from the tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut colons = 0;
        self.methods.extend(methods_in(tokens.clone()));
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.paths.insert(std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.paths.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Impl(item) => (&item.attrs, None),
            Item::Mod(item) => (&item.attrs, None),
            Item::Use(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if is_for_tests(attributes) {
            return;
        }
        self.defined.extend(name.map(ToString::to_string));
        match item {
            Item::Mod(child) => self.children.push(child.clone()),
            Item::Use(item) => self.add_use(&item.tree, Segments::new()),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        if !is_for_tests(&function.attrs) {
            visit::visit_impl_item_fn(self, function);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.methods.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    /// `pub(in crate::x)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Where a path ends.
pub enum Target {
    Module(Segments),
    Item,
    /// In another crate, or a local name.
    Outside(Segments),
}

/// A chain of imports that is longer than this goes round in a ring, as globs may.
const LONGEST_CHAIN: usize = 8;

#[derive(Default)]
pub struct Crate {
    pub modules: BTreeMap<Segments, Module>,
}

impl Crate {
    pub fn read(reader: Reader) -> Self {
        let mut whole = Self::default();
        whole.add_files(&[], &["lib.rs".into()], reader);
        whole
    }

    fn add_files(&mut self, name: &[String], files: &[String], reader: Reader) {
        let mut items = Vec::new();
        let sources: Vec<String> = files.iter().filter_map(|file| reader(file)).collect();
        assert!(!sources.is_empty(), "there is none of {files:?}");
        for source in sources {
            items.extend(syn::parse_file(&source).unwrap().items);
        }
        self.add_items(name, &items, reader);
    }

    fn add_items(&mut self, name: &[String], items: &[Item], reader: Reader) {
        let mut module = Module::default();
        for item in items {
            module.visit_item(item);
        }
        let folder: String = name.iter().map(|part| format!("{part}/")).collect();
        for child in &module.children {
            let stem = child.ident.to_string();
            let child_name = [name, std::slice::from_ref(&stem)].concat();
            if let Some((_, items)) = &child.content {
                self.add_items(&child_name, items, reader);
                continue;
            }
            let mut files = vec![format!("{stem}.rs"), format!("{stem}/mod.rs")];
            files.extend(child.attrs.iter().flat_map(|attribute| named_files(&attribute.meta)));
            let files: Vec<String> = files.iter().map(|file| format!("{folder}{file}")).collect();
            self.add_files(&child_name, &files, reader);
        }
        self.modules.insert(name.into(), module);
    }

    /// Follows `path`, as written in `module`, through every re-export.
    /// Also returns the modules that it names or takes a name from on the way.
    pub fn resolve(&self, module: &[String], path: &[String]) -> (Target, BTreeSet<Segments>) {
        let mut passed = BTreeSet::new();
        let target = self.follow(module, path, 0, &mut passed);
        // A lone word is a variable, even where a module of that name is in sight.
        if path.len() == 1 && matches!(target, Target::Module(_)) {
            passed.clear();
        }
        (target, passed)
    }

    fn follow(
        &self,
        module: &[String],
        path: &[String],
        depth: usize,
        passed: &mut BTreeSet<Segments>,
    ) -> Target {
        let mut here = module.to_vec();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => here.clear(),
                "super" => drop(here.pop()),
                "self" => {}
                _ => match self.look_up(&here, segment, depth, passed) {
                    Some(Target::Module(inner)) => here = inner,
                    Some(Target::Item) => return Target::Item,
                    Some(Target::Outside(start)) => {
                        return Target::Outside([&start, &path[index + 1..]].concat());
                    }
                    None if index == 0 => return Target::Outside(path.into()),
                    // A macro has defined it.
                    None => return Target::Item,
                },
            }
            passed.insert(here.clone());
        }
        Target::Module(here)
    }

    fn look_up(
        &self,
        here: &[String],
        name: &str,
        depth: usize,
        passed: &mut BTreeSet<Segments>,
    ) -> Option<Target> {
        let module = &self.modules[here];
        let child = [here, &[name.into()]].concat();
        if self.modules.contains_key(&child) {
            return Some(Target::Module(child));
        }
        if module.defined.contains(name) {
            return Some(Target::Item);
        }
        if depth > LONGEST_CHAIN {
            return None;
        }
        if let Some(path) = module.imported.get(name) {
            // As in `use png::{self, Encoder}`, where the name is another crate's.
            if path[0] == name {
                return Some(Target::Outside(path.clone()));
            }
            return Some(self.follow(here, path, depth + 1, passed));
        }
        for glob in module.globs.iter().filter(|glob| glob[0] != name) {
            let mut on_the_way = BTreeSet::new();
            if let Target::Module(source) = self.follow(here, glob, depth + 1, &mut on_the_way)
                && let Some(target) = self.look_up(&source, name, depth + 1, &mut on_the_way)
            {
                passed.extend(on_the_way);
                return Some(target);
            }
        }
        None
    }
}
