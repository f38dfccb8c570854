//! Tools whose subcommand says that they destroy something: disks, databases, containers, clouds.

use super::interpreters::read_code;
use super::{Invocation, UNCOMMITTED};
use crate::shell::loss::names_scratch;
use crate::shell::reader::CommandReader;
use crate::shell::word::{ShellWord, Stream, listed};
use crate::text::wildcard_matches;

const DISK: &str = "what is on a disk";
const VOLUME: &str = "a storage volume or its snapshots";
const DATABASE: &str = "a database's data";
const CONTAINERS: &str = "containers, images or volumes";
const CLUSTER: &str = "cluster resources";
const CLOUD: &str = "cloud resources";
const OBJECTS: &str = "stored objects";
const HOSTED: &str = "a hosted project or its data";
const BACKUPS: &str = "backups";
const MACHINE: &str = "a virtual machine or cluster";
/// Beside those whose name starts with `create-`.
const SCAFFOLDERS: &str = "cookiecutter copier cruft degit tiged giget yo hygen plop";
/// With a scaffolding subcommand, their `--force` overwrites. That of other programs, such as `git add`, does not.
const FRAMEWORKS: &str = "rails ng nuxi nuxt vue dotnet hugo jekyll laravel quasar ember sv";
const ENGINES: &str = "docker podman nerdctl";

/// Programs, a pattern and what is lost. A pattern's words are the subcommands in order, `..` for any in between,
/// flags that must be given, and flags after `!` that must not; `|` separates choices and `*` is a wildcard.
const DESTRUCTIVE: &[(&str, &str, &str)] = &[
    ("mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard", ".. /dev/*|$* !-n", DISK),
    ("wipefs", "-a|--all|-o|--offset !-n|--no-act", DISK),
    ("fdisk sfdisk gdisk cfdisk", ".. /dev/* !-l|--list|-d|--dump|-s|-J", DISK),
    ("sgdisk", "-Z|-z|--zap*|-o|--clear|-d|--delete", DISK),
    ("parted", ".. mklabel|mktable|rm|mkpart|resizepart", DISK),
    ("diskutil", ".. erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat|delete*", DISK),
    ("cryptsetup", "luksformat|erase|lukserase|lukskillslot", DISK),
    ("nvme", "format|sanitize", DISK),
    ("hdparm", "--security-erase*", DISK),
    ("badblocks", "-w", DISK),
    ("mdadm", "--zero-superblock|--create", DISK),
    ("format", "?:*", DISK),
    ("diskpart format-volume clear-disk remove-partition initialize-disk", "", DISK),
    ("lvremove vgremove pvremove lvreduce pvcreate", "", VOLUME),
    ("zfs zpool", "destroy|rollback|labelclear !-n", VOLUME),
    ("btrfs", "sub* del*", VOLUME),
    ("vssadmin wbadmin tmutil", "delete*", BACKUPS),
    ("restic borg", "forget|prune|delete !-n", BACKUPS),
    ("dropdb dropuser pg_dropcluster pg_resetwal", "", DATABASE),
    ("mysqladmin mariadb-admin", ".. drop", DATABASE),
    ("pg_restore", "-c|--clean", DATABASE),
    ("mongorestore mongoimport", "--drop", DATABASE),
    ("etcdctl", "del --prefix|--from-key", DATABASE),
    ("kafka-topics kafka-topics.sh", "--delete", DATABASE),
    ("rabbitmqctl", "reset|force_reset|purge_queue|delete_*", DATABASE),
    ("prisma", "migrate reset", DATABASE),
    ("prisma drizzle-kit", ".. push --force*|--accept-data-loss", DATABASE),
    (
        "rails rake",
        ".. db:drop*|db:reset|db:purge*|db:migrate:reset|db:schema:load|db:truncate_all|db:seed:replant",
        DATABASE,
    ),
    ("npm pnpm yarn bun make just", ".. db:drop|db:reset|db:wipe|db-drop|db-reset|drop-db|reset-db", DATABASE),
    ("manage.py django-admin django", "flush|reset_db|reset_schema", DATABASE),
    ("manage.py django-admin django", "migrate .. zero", DATABASE),
    ("artisan", "migrate:fresh|migrate:reset|migrate:refresh|db:wipe", DATABASE),
    ("console", "doctrine:database:drop|doctrine:schema:drop", DATABASE),
    ("mix", ".. ecto.drop|ecto.reset", DATABASE),
    ("sequelize sequelize-cli typeorm mikro-orm", "db:drop|db:migrate:undo:all|schema:drop|schema:fresh", DATABASE),
    ("knex", "migrate:rollback --all", DATABASE),
    ("alembic flask", ".. downgrade base", DATABASE),
    ("flyway", "clean", DATABASE),
    ("liquibase", "dropall|drop-all", DATABASE),
    ("dotnet", "ef database drop", DATABASE),
    ("diesel sqlx cargo supabase", ".. database|db reset|drop", DATABASE),
    ("dbmate goose migrate", "drop|reset", DATABASE),
    (ENGINES, "volume rm|remove|prune", CONTAINERS),
    (ENGINES, "system|container prune|reset", CONTAINERS),
    (ENGINES, "image prune -a|--all", CONTAINERS),
    (ENGINES, "stack|service|secret|machine rm|remove", CONTAINERS),
    (ENGINES, "compose down|rm -v|--volumes", CONTAINERS),
    ("docker-compose podman-compose", "down|rm -v|--volumes", CONTAINERS),
    ("kubectl oc", "delete --all|-A|--all-namespaces|-l|--selector|--force", CLUSTER),
    ("kubectl oc", "replace|apply --force|--prune", CLUSTER),
    ("kubectl oc", "drain|delete-project", CLUSTER),
    ("helm helmfile", "uninstall|delete|del|un|destroy", CLUSTER),
    ("argocd flux velero eksctl kops", ".. delete|uninstall", CLUSTER),
    ("kubeadm", "reset", CLUSTER),
    ("minikube kind k3d colima limactl multipass lxc incus vagrant", ".. delete|destroy|purge", MACHINE),
    ("virsh vboxmanage", "undefine|vol-delete|vol-wipe|pool-delete|unregistervm", MACHINE),
    ("terraform tofu terragrunt", ".. destroy|destroy-all", CLOUD),
    ("terraform tofu terragrunt", ".. apply -destroy|--destroy", CLOUD),
    ("terraform tofu terragrunt", "state|workspace rm|delete", "infrastructure state"),
    (
        "pulumi cdk cdktf serverless sls sst sam amplify azd copilot",
        "destroy|down|remove|delete !--preview-only",
        CLOUD,
    ),
    ("pulumi", "stack rm", "infrastructure state"),
    ("aws", "s3 rm|rb", OBJECTS),
    ("aws", "s3 sync --delete", OBJECTS),
    ("aws", "s3 mv --recursive", OBJECTS),
    ("aws", "* delete-*|terminate-*|purge-*|batch-delete-*|deregister-*|schedule-key-deletion|close-account", CLOUD),
    (
        "gcloud az doctl oci ibmcloud linode-cli hcloud scw openstack",
        ".. delete|delete-*|destroy|purge|terminate|rm",
        CLOUD,
    ),
    ("gsutil s3cmd mc azcopy bq", "rm|rb|del|remove", OBJECTS),
    ("gsutil", "rsync -d !-n", OBJECTS),
    ("gcloud az azcopy s3cmd mc b2", ".. sync|rsync|mirror --delete*|--remove", OBJECTS),
    ("rclone", "delete|deletefile|purge|sync|move !-n", OBJECTS),
    ("bq mysqlimport", "--replace|--delete", DATABASE),
    ("hdfs hadoop", "dfs|fs -rm|-rmr", OBJECTS),
    ("vault consul", ".. destroy|delete|disable", "secrets or stored keys"),
    ("heroku", "destroy|*:destroy|pg:reset", HOSTED),
    ("fly flyctl railway wrangler turso supabase pscale neonctl", ".. destroy|delete", HOSTED),
    ("vercel", "remove|rm", HOSTED),
    ("vercel", "project* remove|rm", HOSTED),
    ("netlify firebase", "*:delete|database:remove", HOSTED),
    ("gh glab", "repo|release|issue|gist|secret|project|codespace delete", HOSTED),
    ("npm pnpm yarn", "unpublish", "a published package"),
    ("hg sl", "strip|purge|clean|prune|rollback|hide !-p|--print|-n", "history or untracked files"),
    ("hg sl cvs", "update|up|checkout|co|goto -C|--clean", UNCOMMITTED),
    ("hg sl", "shelve -d|--delete|--cleanup", "shelved changes"),
    ("hg sl svn bzr brz fossil darcs p4", "revert|clean|clean-tree|obliterate !-n", UNCOMMITTED),
    ("svn", "cleanup --remove-unversioned|--remove-ignored", "untracked files"),
    ("pijul", "reset", UNCOMMITTED),
    ("jj", "abandon|restore !-i|--interactive", "the changes in a revision"),
    ("jj", "op|operation abandon|restore", "later operations, or the record of earlier ones"),
    ("jj", "util gc --expire", "the commits that are kept for recovery"),
    ("jj", "bookmark|b|branch delete|d|forget|f", "a bookmark that may not be merged"),
    ("jj", "git push --deleted", "history on the remote"),
    ("gh", "repo sync --force", "the commits that only that branch holds"),
    ("dvc", "destroy|gc", OBJECTS),
    ("dvc", "checkout|pull -f|--force", UNCOMMITTED),
    ("fdupes jdupes", "-d|--delete", "duplicate files"),
    ("shadcn", "add -o", "the components that are already there"),
    ("rdfind", "-deleteduplicates", "duplicate files"),
    ("robocopy", ".. /mir|/purge|/mov|/move", "the files that one side lacks, or the source"),
    ("crontab", "-r", "every scheduled job"),
    ("userdel deluser", "-r|--remove|--remove-home", "a user's home folder"),
    ("gpg", "--delete-secret-*", "a private key"),
    ("reg", "delete", "registry keys"),
    ("clear-recyclebin trash-empty", "", "the files in the bin"),
];

pub fn read(reader: &mut CommandReader, call: &Invocation) -> Option<Stream> {
    let name = if call.name.starts_with("mkfs.") || call.name.starts_with("newfs_") { "mkfs" } else { call.name };
    if call.texts().next() == Some("help") || call.texts().last().is_some_and(|last| listed("help -h", last)) {
        return None;
    }
    if listed("manage.py artisan", name) && call.mentions("shell tinker") {
        call.texts().chain(call.input.text()).for_each(|code| read_code(reader, code));
    }
    let mut rows = DESTRUCTIVE.iter().filter(|(programs, ..)| listed(programs, name));
    let lost = rows.find(|(_, pattern, _)| fits(call, pattern)).map(|(.., lost)| *lost);
    let overwritten = || scaffolds_over_files(reader, call).then_some("the files that are already in its folder");
    let lost = lost.or_else(|| loss_by_operands(call)).or_else(overwritten)?;
    reader.danger(lost);
    Some(Stream::Unknown)
}

fn scaffolds_over_files(reader: &CommandReader, call: &Invocation) -> bool {
    let is_declined = |text: &str| text.ends_with("=false") || listed("ignore --overwrite=ignore", text);
    let overwrites =
        has_flag(call, "--overwrite|--overwrite-if-exists|--force-overwrite") && !call.texts().any(is_declined);
    let is_forced = has_flag(call, if call.name == "dotnet" { "--force" } else { "-f|--force" });
    if !overwrites && !is_forced {
        return false;
    }
    let is_scaffolder = call.name.starts_with("create-")
        || listed(SCAFFOLDERS, call.name)
        || listed("npm pnpm yarn bun", call.name) && fits(call, "create|init *");
    let scaffolds = fits(call, ".. create|new|init|generate|g|scaffold|add") && !call.mentions("install");
    let is_scratch = |word: &ShellWord| word.text.contains('/') && reader.layout.is_disposable(&reader.locate(word));
    (is_scaffolder || scaffolds && (overwrites || listed(FRAMEWORKS, call.name)))
        && !call.words.iter().any(is_scratch)
        && !reader.layout.is_disposable(&reader.cwd)
}

fn loss_by_operands(call: &Invocation) -> Option<&'static str> {
    let (lost, destroys) = match call.name {
        name if listed(ENGINES, name) => {
            let names = call.texts().filter(|text| !text.starts_with('-') && !listed("container rm", text));
            let removes = fits(call, "rm") || fits(call, "container rm");
            let in_bulk = call.words.iter().any(|word| word.glob) || fits(call, "-a|--all");
            let in_use = fits(call, "-f|--force|-v|--volumes") && !names.into_iter().all(names_scratch);
            ((removes && (in_bulk || in_use)) || (in_bulk && fits(call, "rmi -f|--force")), CONTAINERS)
        }
        // A controller puts a deleted pod back.
        "kubectl" | "oc" => (fits(call, "delete") && !fits(call, "delete po|pod|pods|pod/*|job|jobs|job/*"), CLUSTER),
        "curl" | "http" | "xh" | "gh" => {
            let deletes = call.texts().any(|text| listed("DELETE -XDELETE --request=DELETE --method=DELETE", text));
            let local =
                |text: &str| (text.contains("localhost") || text.contains("127.0.0.1")) && !text.contains(":9200");
            (deletes && !call.texts().any(local) && (call.name != "gh" || fits(call, "api")), "a resource on a server")
        }
        name => (name.starts_with("remove-az") || name.starts_with("remove-s3"), CLOUD),
    };
    lost.then_some(destroys)
}

fn fits(call: &Invocation, pattern: &str) -> bool {
    let (flags, subcommands): (Vec<&str>, Vec<&str>) =
        pattern.split_ascii_whitespace().partition(|part| part.starts_with(['-', '!']));
    let flag_holds = |choices: &&str| match choices.strip_prefix('!') {
        Some(forbidden) => !has_flag(call, forbidden),
        None => has_flag(call, choices),
    };
    flags.iter().all(flag_holds) && has_subcommands(call, &subcommands)
}

fn has_flag(call: &Invocation, choices: &str) -> bool {
    call.texts().filter(|text| text.starts_with('-')).any(|text| {
        let flag = text.split('=').next().unwrap_or_default();
        let in_cluster = |choice: &str| {
            choice.len() == 2
                && flag.len() <= 4
                && !flag.starts_with("--")
                && flag.contains(choice.trim_start_matches('-'))
        };
        choices.split('|').any(|choice| wildcard_matches(choice, flag) || in_cluster(choice))
    })
}

/// A word after a flag may be its value, so it may either be passed over or be the subcommand.
fn has_subcommands(call: &Invocation, subcommands: &[&str]) -> bool {
    let mut remaining = vec![subcommands];
    let mut after_flag = false;
    for text in call.texts() {
        let may_be_value = std::mem::replace(&mut after_flag, text.starts_with('-') && !text.contains('='));
        if text.starts_with('-') || remaining.iter().any(|rest| rest.is_empty()) {
            continue;
        }
        let text = text.to_lowercase();
        let mut next = Vec::new();
        for rest in remaining {
            let open = rest.first() == Some(&"..");
            if let Some((choices, later)) = rest.get(usize::from(open)..).and_then(<[_]>::split_first)
                && choices.split('|').any(|choice| wildcard_matches(choice, &text))
            {
                next.push(later);
            }
            if open || may_be_value {
                next.push(rest);
            }
        }
        next.sort_by_key(|rest| rest.len());
        next.dedup();
        remaining = next;
    }
    remaining.iter().any(|rest| rest.is_empty())
}
