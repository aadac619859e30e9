# Sourced by each hook in the git folder, before it starts the launcher. It does what husky's stub does, from any
# folder and on any branch. Git runs it several times for each commit, so its usual path starts no process.
hook=${0##*/}
here=${0%/*}
. "$here/place.sh"

[ "${HUSKY-}" = 2 ] && set -x
start_up=${XDG_CONFIG_HOME:-${HOME-}/.config}/husky/init.sh
[ -f "$start_up" ] && . "$start_up"
if [ "${HUSKY-}" = 0 ]; then
  # Where husky is not in use, this switches off the guard alone, and not another tool's hooks.
  [ -z "$has_husky" ] && return 0
  exit 0
fi

# A push from inside the git folder, or with --git-dir, starts its hook outside the working tree.
enter_worktree() {
  git_dir=$(git rev-parse --absolute-git-dir) || return
  if [ -f "$git_dir/gitdir" ]; then IFS= read -r link <"$git_dir/gitdir"; else link=$git_dir; fi
  case $link in */.git) ;; *) return ;; esac
  here=$(cd "$here" && pwd) && cd "$git_dir" && cd "${link%/.git}/" || return
  unset GIT_DIR GIT_WORK_TREE
  exec sh "$here/$hook" "$@"
}
[ "$hook" != pre-push ] || [ -f .git ] || [ .git -ef "$common" ] || enter_worktree "$@"

needs_upkeep() {
  # The clone was moved or copied.
  [ "$home" -ef "$common" ] || return 0
  # Another tool has written or removed a hook here. Ours are all as old as place.sh.
  for name in $hooks; do
    [ -x "$here/$name" ] && [ ! "$here/$name" -nt "$here/place.sh" ] || return 0
  done
  # Beside pre-commit, the same has happened to a script of ours in .git/hooks.
  for name in $forwarded; do
    script=$common/hooks/$name
    [ -f "$script" ] && [ ! "$script" -nt "$here/place.sh" ] && continue
    [ -f "$script" ] && [ -f "$script.legacy" ] && [ ! "$script.legacy" -nt "$here/place.sh" ] || return 0
  done
  # Git runs these so often that they have no file here until something needs them.
  for name in $busy_hooks; do
    [ -f "$here/$name" ] || [ -x "$git_hooks/$name" ] || [ -f "$project/.husky/$name" ] || [ -f "$committed/$name" ] && return 0
  done
  # This commit is older than the guard, or the project has dropped it.
  case $hook in commit-msg | pre-push) ;; *) return 1 ;; esac
  [ ! -f "$committed/push-guard.sh" ] && ! git cat-file -e "HEAD:${committed#./}/push-guard.sh" 2>/dev/null
}
if needs_upkeep && [ -f "$here/package/dist/guard.js" ] && command -v node >/dev/null; then
  node "$here/package/dist/guard.js" hook upkeep </dev/null
  if [ ! -f "$here/place.sh" ]; then
    next=$(git rev-parse --git-path "hooks/$hook")
    # Under pre-commit, that file is the one that started this hook.
    [ -x "$next" ] && [ -z "${PRE_COMMIT_RUNNING_LEGACY-}" ] && exec "$next" "$@"
    exit 0
  fi
fi

export PATH="node_modules/.bin:$PATH"
script=$committed/$hook
[ -f "$script" ] || return 0

has_own_lines= has_launcher=
while IFS= read -r line || [ -n "$line" ]; do
  case $line in
    '' | '#'*) ;;
    'sh "${0%/*}/push-guard.sh" '"$hook"' "$@"') has_launcher=yes ;;
    *push-guard.sh*"$hook"* | *guard*" hook $hook"*) has_launcher=yes has_own_lines=yes ;;
    *) has_own_lines=yes ;;
  esac
done <"$script"
[ -n "$has_own_lines" ] || return 0

if [ -n "$has_launcher" ]; then
  # The script's own line starts this folder's launcher, since the branch's may be older.
  export PUSH_GUARD_HOOKS="$here"
  exec sh -ec "$(sed 's|"${0%/\*}/push-guard\.sh"|"$PUSH_GUARD_HOOKS/push-guard.sh"|' "$script")" "$script" "$@"
fi
case $hook in
  pre-push | post-rewrite | reference-transaction)
    input=$(cat)
    [ -z "$input" ] || input="$input
"
    printf %s "$input" | sh -e "$script" "$@" || exit
    printf %s "$input" | sh "$here/push-guard.sh" "$hook" "$@"
    exit
    ;;
  *) sh -e "$script" "$@" || exit ;;
esac
