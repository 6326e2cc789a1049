//! Where a user's files are kept. Names that begin with `.b800-` are out of the reach of programs.

use std::path::PathBuf;

#[cfg(not(test))]
pub fn data_folder() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    etcetera::choose_base_strategy().ok().map(|base| base.data_dir().join("b800"))
}

/// Unit tests must not touch the user's own files.
#[cfg(test)]
pub fn data_folder() -> Option<PathBuf> {
    Some(TEST_FOLDER.with_borrow(PathBuf::clone))
}

#[cfg(test)]
thread_local! {
    static TEST_FOLDER: std::cell::RefCell<PathBuf> = PathBuf::from(concat!(env!("OUT_DIR"), "/data")).into();
}

/// Gives the test on this thread a library of its own.
#[cfg(test)]
pub fn set_data_folder(folder: PathBuf) {
    TEST_FOLDER.set(folder);
}

/// Holds what programs have written on zip files.
pub fn zip_layers_folder() -> Option<PathBuf> {
    Some(data_folder()?.join(".b800-zips"))
}
