//! What `scripts/package` makes of the binaries that the other tests use. Nothing is installed on this machine.

use crate::display::Display;
use crate::waiting::eventually;
use crate::wine::Wine;
use crate::{built, in_checkout};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::{TempDir, tempdir};

const ICON_BLUE: u32 = 0x00_00_AA;

/// A shell in `folder`, for which `usr` there is the only system and `home` the user's.
fn shell(folder: &Path, line: &str) -> Command {
    let (mut command, usr) = (Command::new("bash"), folder.join("usr"));
    command.args(["-euo", "pipefail", "-c", line]).current_dir(folder).env("LC_ALL", "C.UTF-8");
    command.env("PATH", format!("{}/bin:{}", usr.display(), std::env::var("PATH").unwrap()));
    command.env("XDG_DATA_DIRS", usr.join("share")).env("XDG_CONFIG_DIRS", &usr);
    command.env("XDG_DATA_HOME", folder.join("home")).env("XDG_CONFIG_HOME", folder.join("home"));
    command
}

/// What a line that must succeed has printed.
#[track_caller]
fn output(folder: &Path, line: &str) -> String {
    let output = shell(folder, line).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}\n{printed}");
    printed
}

/// A folder with the packages, a program in `my game.zip`, and a damaged `torn.zip`.
fn packed(option: &str, binary: &Path) -> TempDir {
    let folder = tempdir().unwrap();
    let mut script = Command::new(in_checkout("scripts/package"));
    script.arg(option).arg(binary).arg(folder.path()).env("DPKG_DEB_COMPRESSOR_LEVEL", "0");
    assert!(script.stdout(Stdio::null()).status().unwrap().success());
    fs::write(
        folder.path().join("GAME.BAT"),
        "@echo off\r\ncls\r\necho.\r\necho.\r\necho The game runs\r\npause\r\n",
    )
    .unwrap();
    output(folder.path(), "zip -qm 'my game.zip' GAME.BAT; head -c 40 'my game.zip' >torn.zip");
    folder
}

fn has_the_licences_and_credits(folder: &Path) {
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    assert!(read("LICENSE").contains("MIT License") && read("fonts/LICENSE").contains("ShareAlike"));
    assert!(read("fonts/README.md").contains("VileR"));
    let others = read("THIRD-PARTY-LICENSES.txt");
    assert!(
        others.contains("==== minifb v")
            && others.contains("Apache License")
            && !others.contains("==== vt100")
    );
}

fn the_deb_follows_debians_rules(folder: &Path) {
    // The search for misspellings in the binary is slow, and gives only remarks.
    output(
        folder,
        "lintian -X binaries/spelling --tag-display-limit 0 --fail-on error,warning *.deb; apt-get install --simulate ./*.deb",
    );
    assert_eq!(output(folder, "desktop-file-validate usr/share/applications/*"), "");
    assert!(output(folder, "man -M usr/share/man b800").contains("b800-kiosk(1)"));
    assert!(output(folder, "man -M usr/share/man b800-kiosk").contains("--check"));
    let completed = "set +u; source usr/share/bash-completion/completions/b800; COMP_WORDS=(b800 kio) COMP_CWORD=1\n\
        _b800 b800 kio b800; echo $COMPREPLY";
    assert_eq!(output(folder, completed), "kiosk\n");
}

fn b800_is_offered_for_what_it_opens_and_leaves_zips_to_an_archiver(folder: &Path) {
    let archiver =
        "[Desktop Entry]\nType=Application\nName=Archiver\nExec=true %f\nMimeType=application/zip;\n";
    fs::write(folder.join("usr/share/applications/xarchiver.desktop"), archiver).unwrap();
    output(folder, "cp /usr/share/mime/packages/freedesktop.org.xml usr/share/mime/packages");
    output(folder, "update-mime-database -n usr/share/mime; update-desktop-database usr/share/applications");
    for ending in ["zip", "ARC", "lzh", "lha", "img", "IMA", "dsk", "vfd", "flp", "360", "720"] {
        fs::write(folder.join(format!("file.{ending}")), [0, 1, 2]).unwrap();
        let kind =
            format!("gio info -a standard::content-type file.{ending} | sed -n 's/.*content-type: //p'");
        let offers = output(folder, &format!("gio mime \"$({kind})\""));
        let default = if ending == "zip" { "xarchiver.desktop" } else { "b800.desktop" };
        assert!(
            offers.contains("b800.desktop") && offers.lines().next().unwrap().ends_with(default),
            "{offers}"
        );
    }
}

fn has_b800s_icon(display: &Display, window: &str) {
    let icon = display.tool(&["xprop", "-id", window, "-notype", "-len", "200", "32c", "_NET_WM_ICON"]);
    assert!(icon.contains(&format!(", {}, ", 0xFF00_0000 | ICON_BLUE)), "{icon}");
}

/// Starts a desktop entry, and closes its window once it shows `text`.
fn launch(display: &Display, folder: &Path, entry_and_file: &str, text: &str) {
    let line = format!("gio launch usr/share/applications/{entry_and_file}");
    assert_eq!(display.launch(shell(folder, &line).stderr(Stdio::null())).exit_status(), Some(0));
    // An error's window may follow one that closes at once.
    let window = eventually(|| {
        let enlarge = format!("xdotool windowmove {0} 0 0 windowsize {0} 1920 1080; true", display.window());
        display.tool(&["sh", "-c", &enlarge]);
        let shown = display.text();
        if shown.contains(text) { Ok(display.window()) } else { Err(shown) }
    });
    has_b800s_icon(display, &window);
    let process = display.xdotool(&format!("getwindowpid {window}"));
    output(folder, &format!("kill {process}"));
    eventually(|| if display.text().contains(text) { Err("still open".into()) } else { Ok(()) });
}

fn the_archive_starts_and_the_deb_depends_on_each_library_that_it_loads(display: &Display, folder: &Path) {
    output(folder, "mkdir archive; tar -xzf *.tar.gz -C archive --strip-components 1");
    has_the_licences_and_credits(&folder.join("archive"));
    let mut b800 = display.launch(&mut shell(folder, "LD_DEBUG=files exec archive/b800 2>loader.log"));
    display.enlarge();
    display.wait_for("SLITHER");
    assert_eq!(b800.terminate(), Some(0));
    let loaded =
        output(folder, r"sed -n 's/.*file=\(lib[^ ]*\).* by archive.b800.*/\1/p' loader.log | sort -u");
    assert!(loaded.contains("libX11.so") && loaded.contains("libc.so"), "{loaded}");
    let depends = output(folder, "dpkg-deb --field *.deb Depends");
    let depends = Vec::from_iter(depends.split([',', ' ', '\n']));
    for library in loaded.lines() {
        let owners = output(folder, &format!("dpkg-query --search '*/{library}'"));
        let is_named = |line: &str| depends.contains(&line.split(':').next().unwrap());
        assert!(owners.lines().any(is_named), "{owners}{depends:?}");
    }
}

#[test]
fn for_linux() {
    let (packages, display) = (packed("--linux", env!("CARGO_BIN_EXE_b800").as_ref()), Display::start(false));
    let folder = packages.path();
    output(folder, "dpkg-deb --extract *.deb .; grep -q VileR usr/share/doc/b800/copyright");
    the_deb_follows_debians_rules(folder);
    b800_is_offered_for_what_it_opens_and_leaves_zips_to_an_archiver(folder);
    output(folder, "grep -qx StartupWMClass=b800 usr/share/applications/b800.desktop");
    launch(&display, folder, "b800.desktop", "SLITHER");
    launch(&display, folder, "zz-b800.desktop 'my game.zip'", "The game runs");
    launch(&display, folder, "zz-b800.desktop torn.zip", "b800 has stopped");
    the_archive_starts_and_the_deb_depends_on_each_library_that_it_loads(&display, folder);
}

#[test]
fn for_windows() {
    let (packages, display, wine) =
        (packed("--windows", &built("B800_EXE")), Display::start(true), Wine::new());
    let folder = packages.path();
    output(folder, "unzip -q b800-*.zip; mv b800-*/ b800");
    has_the_licences_and_credits(&folder.join("b800"));
    let headers = output(folder, "x86_64-w64-mingw32-objdump -p b800/b800.exe");
    // MinGW's own libraries begin with `lib`, and Windows has none of them. Resources of type 14 are icons.
    assert!(!headers.contains("DLL Name: lib") && headers.contains("Entry: ID: 0x00000e"));
    let missing_from_wine = "bcryptprimitives.dll";
    fs::copy(
        built("B800_EXE").with_file_name(missing_from_wine),
        folder.join("b800").join(missing_from_wine),
    )
    .unwrap();

    // As Explorer does, `start` gives the program a console of its own.
    let start = |arguments: &[&str]| {
        let mut command = wine.tool("wine");
        command.args(["start", "/wait", r"b800\b800.exe"]).args(arguments).current_dir(folder);
        display.launch(command.stdout(Stdio::null()).stderr(Stdio::null()))
    };
    let only_window = |is_wanted: fn(&str) -> bool| {
        eventually(|| {
            let window = display.when_found("search --onlyvisible --name b800");
            let describe = format!("xprop -id '{window}' 2>&1; true");
            let properties = display.tool(&["sh", "-c", &describe]);
            if window.lines().count() == 1 && is_wanted(&properties) {
                Ok(())
            } else {
                Err(window + &properties)
            }
        })
    };
    let mut b800 = start(&[]);
    only_window(|properties| properties.contains("\"b800.exe\"") && properties.contains("Icon ("));
    eventually(|| match display.pixels().iter().filter(|&&pixel| pixel == ICON_BLUE).count() {
        100_000.. => Ok(()),
        count => Err(format!("{count} pixels of the menu's blue")),
    });
    has_b800s_icon(&display, &display.when_found("getactivewindow"));
    display.xdotool("key alt+F4");
    assert_eq!(b800.exit_status(), Some(0));

    let mut b800 = start(&["run", "torn.zip"]);
    // A message box has a fixed size, unlike the console and b800's window.
    only_window(|properties| properties.contains("\"b800.exe\"") && properties.contains("maximum size"));
    display.when_found("getactivewindow");
    display.xdotool("key Return");
    assert!(matches!(b800.exit_status(), Some(1 | 2)));
}
