//! Which files are hard to get back, judged by their paths alone.

use super::location::{ShellPath, below, has_drive};
use super::word::listed;
use crate::text::wildcard_matches;

const TEMP_ROOTS: &str = "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm";
const SYSTEM_FOLDERS: &str = "bin boot dev etc lib lib32 lib64 opt proc sbin srv sys usr var mnt media data \
    backup backups system library applications volumes private windows programdata";
const SYSTEM_CACHES: &str = "/var/cache /var/lib/apt/lists /var/run /run";
const HOME_CACHES: &str = ".cache .npm .pnpm-store .yarn/cache .bun/install/cache .cargo/registry .cargo/git \
    .gradle/caches .m2/repository .ivy2/cache .nuget/packages .pub-cache .node-gyp .composer/cache go/pkg/mod \
    .local/share/pnpm/store library/caches library/developer/xcode/deriveddata appdata/local/temp tmp";
const PERSONAL_FOLDERS: &str = "documents desktop pictures photos movies music videos library backup backups";
/// Overwriting one of these breaks the machine or the user's access to others.
const VITAL_FILES: &str = "/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /etc/hosts /etc/crontab \
    /etc/ssh/sshd_config /boot/* /var/log/* ~/.bashrc ~/.zshrc ~/.profile ~/.bash_profile ~/.zprofile ~/.gitconfig \
    ~/.*_history ~/.ssh/id_* ~/.ssh/authorized_keys ~/.ssh/config ~/.aws/credentials ~/.kube/config ~/.gnupg/* \
    */.git/head */.git/index */.git/config";
const DISKS: &str = "sd* hd* vd* xvd* nvme* mmcblk* disk* rdisk* md* dm-* mapper/* loop* nbd* vg* mem";

/// Only a tool makes a folder of one of these names.
const TOOL_FOLDERS: &str = "node_modules bower_components jspm_packages __pycache__ __pypackages__ .*cache .*-cache* \
    *.egg-info *.dist-info .eggs .tox .nox .venv* venv .hypothesis .ipynb_checkpoints htmlcov .nyc_output .next .nuxt \
    .output .svelte-kit .astro .angular .turbo .vite .nx .expo .docusaurus .swc .wrangler .serverless .aws-sam cdk.out \
    .terraform .gradle .cxx .dart_tool .build _build .stack-work dist-newstyle elm-stuff zig-out zig-cache cmakefiles \
    cmake-build-* bazel-* deriveddata pods .pnpm-store .bloop .metals .elixir_ls storybook-static playwright-report \
    test-results testresults allure-results .tmp .temp .direnv .vs *.dsym __macosx .coverage* .vscode-test";
const BUILD_FOLDERS: &str =
    "dist dist-* build build-* build_* builddir *-build target out obj coverage coverage-* _site";
/// Generated in most projects, though a source folder may share the name.
const GENERATED_FOLDERS: &str = "output outputs *-output *_output logs log cache caches *-cache *_cache vendor deps env \
    generated __generated__ gen artifacts reports test-reports";
const SCRATCH_WORDS: &str = "tmp temp tmpdir tempdir tmpfile scratch";
const SOURCE_FOLDERS: &str = "src lib pkg internal cmd source sources";
const DISPOSABLE_EXTENSIONS: &str = "log tmp temp bak orig rej swp swo pyc pyo o obj a so dylib dll exe class out pid \
    lock sock map tsbuildinfo cache gcda gcno gcov profraw profdata prof lcov aux toc whl tgz pdb rlib stackdump new";
const DISPOSABLE_FILES: &str = ".ds_store thumbs.db *~ *.log.* core.[0-9]* package-lock.json pnpm-lock.yaml \
    bun.lockb cmakecache.txt coverage.* lcov.info junit.xml out.* output.* *.generated.* *.min.js *.pb.go *.g.dart ._*";
const DATA_EXTENSIONS: &str = "db sqlite sqlite3 duckdb mdb rdb dump pem key p12 pfx jks keystore kdbx tfstate";
const DATA_FILES: &str = ".env .env.local .env.prod* id_rsa id_ed25519 id_ecdsa credentials credentials.json \
    *backup*.sql* *backup*.tar* *dump*.sql*";
const FILE_EXTENSIONS: &str = "js mjs cjs jsx ts mts cts tsx json jsonl py rb go rs java kt swift c h cc cpp hpp cs php \
    sh ps1 md mdx rst txt html css scss less vue svelte yml yaml toml xml ini cfg conf lock sql csv png jpg svg pdf zip \
    gz tar patch diff snap mod sum ex exs dart lua tf proto gradle ipynb prisma gitignore";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Project,
    Temp,
    Home,
    System,
    /// The root, or a folder that holds the project or a home.
    Above,
    Elsewhere,
}

pub struct DiskLayout {
    pub project: String,
    pub home: String,
}

impl DiskLayout {
    /// Build output, a cache or a temporary file.
    pub fn is_disposable(&self, target: &ShellPath) -> bool {
        let (zone, rest) = self.zone(target);
        let names: Vec<&str> = rest.split('/').collect();
        let made_by_tool = || names.iter().any(|name| matches_any(TOOL_FOLDERS, name));
        let in_any = |folders: &str| folders.split_ascii_whitespace().any(|folder| below(&rest, folder).is_some());
        let throwaway = || names.last().is_some_and(|name| is_throwaway_file(name));
        let built = || names.iter().skip(1).any(|name| matches_any(BUILD_FOLDERS, name));
        match zone {
            Zone::Temp => true,
            Zone::Above => false,
            Zone::System => in_any(SYSTEM_CACHES) || listed("pid lock sock", extension(&rest)) && !target.glob,
            Zone::Home if in_any(HOME_CACHES) => true,
            Zone::Home if rest.starts_with('.') => throwaway(),
            Zone::Home | Zone::Elsewhere => made_by_tool() || built() || throwaway(),
            Zone::Project if names.contains(&".git") && !made_by_tool() => extension(&rest) == "lock",
            Zone::Project => made_by_tool() || throwaway() || in_generated_folder(&names),
        }
    }

    /// One ordinary file of the project is not a loss: removing those is everyday work.
    pub fn removal_is_loss(&self, target: &ShellPath, recursive: bool) -> bool {
        if self.is_disposable(target) {
            return false;
        }
        let many = target.glob && target.path.contains(['*', '?', '$']);
        if many || (recursive && !looks_like_file(target.name())) || self.is_vital(target) || holds_data(target) {
            return true;
        }
        let (zone, rest) = self.zone(target);
        match zone {
            Zone::System => below(&rest, "/usr/local/bin").is_none(),
            Zone::Home => rest.starts_with('.') || listed(PERSONAL_FOLDERS, rest.split('/').next().unwrap_or_default()),
            Zone::Project => rest.starts_with(".git/") && !rest.starts_with(".git/hooks/"),
            Zone::Above => true,
            Zone::Temp | Zone::Elsewhere => false,
        }
    }

    pub fn is_vital(&self, target: &ShellPath) -> bool {
        let path = below(&target.path, &self.home).map_or_else(|| target.path.clone(), |rest| format!("~/{rest}"));
        is_disk(&target.path) || (matches_any(VITAL_FILES, &path.to_lowercase()) && self.zone(target).0 != Zone::Temp)
    }

    /// The root, a home or one of the system's own trees.
    pub fn is_foundation(&self, target: &ShellPath) -> bool {
        let (zone, rest) = self.zone(target);
        let rest = rest.trim_end_matches(['*', '/']);
        match zone {
            Zone::Above => true,
            Zone::Home => rest.is_empty(),
            Zone::System => rest.matches('/').count() < 2 || listed("/etc /usr/bin /usr/lib /var/lib", rest),
            _ => false,
        }
    }

    /// The path comes back in lower case, and relative in a project or a home.
    fn zone(&self, target: &ShellPath) -> (Zone, String) {
        let path = target.path.as_str();
        let lower = path.to_lowercase();
        let in_project = below(path, &self.project).filter(|_| self.project != "/" || target.relative);
        if let Some(rest) = in_project {
            return (Zone::Project, rest.to_lowercase());
        }
        if let Some(rest) = below(path, &self.home).or(below(path, "/root")) {
            return (Zone::Home, rest.to_lowercase());
        }
        let folder = path.trim_end_matches(['*', '/']);
        if below(&self.project, folder).or(below(&self.home, folder)).is_some() || listed(TEMP_ROOTS, folder) {
            return (Zone::Above, lower);
        }
        // A project that lives in /tmp has neighbours there that are no more scratch than it is.
        let beside_project = target.relative && in_temp(&self.project);
        if in_temp(path) && !beside_project {
            return (Zone::Temp, lower);
        }
        let rooted = if has_drive(path) { lower.get(2..).unwrap_or_default() } else { &lower };
        let mut names = rooted.splitn(4, '/').skip(1);
        match (names.next().unwrap_or_default(), names.next(), names.next()) {
            ("", ..) | ("home" | "users", _, None) => (Zone::Above, lower),
            ("home" | "users", _, Some(rest)) => (Zone::Home, rest.into()),
            ("temp", Some(_), _) | ("windows", Some("temp"), Some(_)) => (Zone::Temp, lower),
            (top, ..) if listed(SYSTEM_FOLDERS, top) || top.starts_with("program files") => {
                (Zone::System, rooted.into())
            }
            _ => (Zone::Elsewhere, rooted.trim_start_matches('/').into()),
        }
    }
}

fn in_temp(path: &str) -> bool {
    let mut inside = TEMP_ROOTS.split(' ').filter_map(|root| below(path, root));
    inside.any(|rest| !rest.trim_matches(['*', '/', '.']).is_empty())
}

fn in_generated_folder(names: &[&str]) -> bool {
    let outside_source = names.iter().take_while(|name| !listed(SOURCE_FOLDERS, name));
    let mut folders = outside_source.map(|name| name.trim_end_matches('*'));
    let compiled = names.windows(2).any(|pair| matches!(pair, ["bin", "debug" | "release"] | ["public", "assets"]));
    // With the variable unset, `$OUT/*` is the root of the disk.
    let empties_variable = matches!(names, [.., folder, "*"] if folder.starts_with('$'));
    let named_for_output = |name: &str| name.starts_with('$') && has_word("build dist out output cache coverage", name);
    compiled
        || names.iter().any(|name| has_word(SCRATCH_WORDS, name) || listed("generated __generated__", name))
        || (!empties_variable && names.iter().any(|name| named_for_output(name)))
        || folders.any(|name| matches_any(BUILD_FOLDERS, name) || matches_any(GENERATED_FOLDERS, name))
}

fn is_throwaway_file(name: &str) -> bool {
    listed(DISPOSABLE_EXTENSIONS, extension(name.trim_end_matches('*'))) || matches_any(DISPOSABLE_FILES, name)
}

pub fn holds_data(target: &ShellPath) -> bool {
    let name = target.name().to_lowercase();
    (listed(DATA_EXTENSIONS, extension(&name)) || matches_any(DATA_FILES, &name)) && !names_scratch(&name)
}

/// Whether a file, container or database is named as one made for a test.
pub fn names_scratch(name: &str) -> bool {
    let name = name.to_lowercase();
    has_word(SCRATCH_WORDS, &name) || has_word("test tests testdb e2e", &name)
}

pub fn looks_like_file(name: &str) -> bool {
    listed(FILE_EXTENSIONS, extension(name)) || listed("Makefile Dockerfile Gemfile LICENSE README", name)
}

pub fn is_disk(path: &str) -> bool {
    path.strip_prefix("/dev/").is_some_and(|device| matches_any(DISKS, device))
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn has_word(table: &str, name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| listed(table, word))
}

fn matches_any(patterns: &str, name: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| wildcard_matches(pattern, name))
}
