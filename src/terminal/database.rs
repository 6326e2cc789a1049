//! The two files of definitions: the standard types, and the user's own with the default among them.

use super::definition::{Definition, KIND, VERSION};
use super::psf::{Psf, Set};
use super::search::{self, DataFile};
use crate::Error;
use crate::pc::Pc;

pub const STANDARD_FILE: &str = "TTYTYPES.PSF";
pub const SYSTEM_FILE: &str = "NIRVOSYS.PSF";
/// The name of the default configuration.
pub const DEFAULT: &str = "";

/// A file's terminal definitions, of any version.
pub fn terminals(file: &Psf) -> impl Iterator<Item = &Set> {
    file.sets.iter().filter(|set| set.kind == KIND)
}

/// Parses a file, and validates each definition of the current version.
pub fn parse(path: &str, text: &str) -> Result<Psf, Error> {
    let file = Psf::parse(path, text)?;
    for set in terminals(&file).filter(|set| set.version == VERSION) {
        Definition::from_set(path, set)?;
    }
    Ok(file)
}

pub fn load(pc: &Pc, location: &DataFile) -> Result<Psf, Error> {
    parse(&location.path(), &location.read(pc)?)
}

/// A copy on the drive, or else the built-in file.
pub fn standard_types(pc: &Pc) -> Result<Psf, Error> {
    load(pc, &search::find(pc, STANDARD_FILE).unwrap_or_else(|| DataFile::new("C:\\", STANDARD_FILE)))
}

/// Where the system file is, or else would be made.
pub fn system_location(pc: &Pc) -> DataFile {
    search::find(pc, SYSTEM_FILE).unwrap_or_else(|| DataFile::new("", SYSTEM_FILE))
}

/// The name of the standard type for the console that is attached.
pub fn fitting_type(pc: &Pc) -> String {
    match pc.terminal() {
        Some(name) => name.to_uppercase(),
        None if pc.adapter().is_monochrome() => "IBM-MONO".into(),
        None => "IBM-CGA".into(),
    }
}

/// Removes the default, so that each console gets the type that fits it. Returns whether there was one.
pub async fn forget_default(pc: &Pc, location: &DataFile) -> Result<bool, Error> {
    if load(pc, location)?.find(KIND, DEFAULT).is_none() {
        return Ok(false);
    }
    let remove = |text: &str| {
        let file = parse(&location.path(), text)?;
        Ok(file.find(KIND, DEFAULT).map_or_else(|| text.into(), |set| file.without(set)))
    };
    location.update(pc, remove).await?;
    Ok(true)
}

/// The saved default, even if it does not match the console. Without one, the standard type that matches.
pub fn current(pc: &Pc) -> Result<Definition, Error> {
    let system = load(pc, &system_location(pc))?;
    if let Some(set) = system.find(KIND, DEFAULT) {
        return Definition::from_set(&system.path, set);
    }
    let (standard, name) = (standard_types(pc)?, fitting_type(pc));
    let missing = || Error::new(format!("{}: there is no {name}; TERMSET can define it", standard.path));
    Definition::from_set(&standard.path, standard.find(KIND, &name).ok_or_else(missing)?)
}
