//! The site that `scripts/web` has built, served to a Chromium of its own.

use crate::chromium::Chromium;
use crate::common::zipped;
use crate::display::Display;
use crate::waiting::eventually;
use crate::{built, in_checkout, site};
use std::fs::{self, File};
use std::path::PathBuf;
use tempfile::{TempDir, tempdir};

pub struct Visit {
    pub tab: Chromium,
    address: String,
    /// This folder is served as part of the site, and receives the downloads.
    pub folder: TempDir,
}

impl Visit {
    pub fn new() -> Self {
        Self::on(None)
    }

    /// On a display, Chromium has a window.
    pub fn on(display: Option<&Display>) -> Self {
        let folder = tempdir().unwrap();
        let address = site::serve(vec![built("B800_SITE"), folder.path().into(), in_checkout("tests")]);
        Self { tab: Chromium::start(folder.path(), display), address, folder }
    }

    pub fn open(&mut self, link: &str) -> &mut Chromium {
        self.tab.open(&format!("{}{link}", self.address));
        &mut self.tab
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn put_program(&self, name: &str, assembly: &str) {
        let mut nasm = std::process::Command::new("nasm");
        nasm.arg(self.put("source.asm", assembly)).arg("-o").arg(self.folder.path().join(name));
        assert!(nasm.status().unwrap().success());
    }

    pub fn put_zip(&self, name: &str, file: &str, bytes: &[u8]) -> PathBuf {
        self.put(name, zipped(&[(file, bytes)]))
    }

    pub fn downloaded(&self, name: &str) -> File {
        // Chromium reserves the name with an empty file, and then moves the finished download there.
        eventually(|| {
            let file =
                File::open(self.folder.path().join(name)).map_err(|cause| format!("{name}: {cause}"))?;
            if file.metadata().unwrap().len() > 0 { Ok(file) } else { Err(format!("{name} is empty")) }
        })
    }

    pub fn downloaded_text(&self, zip: &str, file: &str) -> String {
        let mut files = zip::ZipArchive::new(self.downloaded(zip)).unwrap();
        std::io::read_to_string(files.by_name(file).unwrap()).unwrap()
    }

    pub fn assert_stayed_on_site(&self) {
        let is_own = |request: &String| request.trim_start_matches("blob:").starts_with(&self.address);
        assert!(
            !self.tab.requests.is_empty() && self.tab.requests.iter().all(is_own),
            "{:?}",
            self.tab.requests
        );
    }
}
