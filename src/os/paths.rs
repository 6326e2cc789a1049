//! Where a user's files are kept. Names that begin with `.b800-` are hidden from drive C:.

use etcetera::BaseStrategy;
use std::path::PathBuf;

pub fn data_folder() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|base| base.data_dir().join("b800"))
}

/// Holds what programs have written on zip files.
pub fn zip_layers_folder() -> Option<PathBuf> {
    Some(data_folder()?.join(".b800-zips"))
}

pub fn states_folder() -> Option<PathBuf> {
    Some(data_folder()?.join(".b800-states"))
}
