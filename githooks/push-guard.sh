#!/bin/sh
# Starts push-guard, and the project's other hooks. Written by `guard init`, which also updates it.
# Usage: push-guard.sh HOOK [git's arguments], or push-guard.sh cli [guard's arguments]
hook=$1
shift
here=${0%/*}
input=
newline='
'

stop() {
  printf 'push-guard: %s\n%s\n' "$1" "$2" >&2
  exit 2
}

# Each clone keeps a copy of this file in its git folder, beside a file that says where the project is.
if [ -f "$here/place.sh" ]; then
  . "$here/place.sh"
else
  project=$here/..
  if [ -z "${GIT_DIR-}" ] && [ -d .git ]; then common=.git; else common=$(git -C "$project" rev-parse --path-format=absolute --git-common-dir); fi
  folder= git_hooks=$common/hooks
fi

find_upwards() {
  while [ -n "$1" ]; do
    cli=$1/node_modules/push-guard/scripts/bin/guard.js
    [ -f "$cli" ] && return 0
    case $1 in */*) set -- "${1%/*}" ;; *) break ;; esac
  done
  return 1
}

# In turn: the project, a folder above it, the main worktree (a new one has no node_modules),
# where `guard init` was run from, and the clone's own copy.
find_package() {
  cli=$project/node_modules/push-guard/scripts/bin/guard.js
  [ -f "$cli" ] && return 0
  find_upwards "$(cd "$project" >/dev/null 2>&1 && pwd)" && return 0
  [ -f "$here/place.sh" ] || folder=$(cd "$project" >/dev/null && unset GIT_DIR GIT_WORK_TREE && git rev-parse --show-prefix)
  find_upwards "${common%/*}/$folder" && return 0
  [ -f "$common/push-guard/cli" ] && IFS= read -r cli <"$common/push-guard/cli" && [ -f "$cli" ] && return 0
  cli=$common/push-guard-hooks/package/dist/guard.js
  [ -f "$cli" ]
}

guard() {
  [ "${HUSKY-}" = 0 ] && [ "$hook" != cli ] && return 0
  command -v node >/dev/null || stop "node is not on the PATH that this hook was given." \
    "Add it in ~/.config/husky/init.sh, for example: export PATH=\"/folder/of/node:\$PATH\""
  if find_package; then
    node "$cli" "$@"
  elif command -v push-guard >/dev/null; then
    push-guard "$@"
  else
    stop "the push-guard package is not installed, so nothing can be checked." \
      "Install this project's dependencies, the dev ones too (npm install), and try again."
  fi
}

# Each other hook gets the whole of git's input.
feed() {
  if [ -n "${input-}" ]; then printf '%s\n' "$input" | "$@"; else "$@"; fi
}

run_script() {
  [ -f "$script" ] && [ -x "$script" ] || return 0
  # Husky 4 left a script for every hook behind, which works only on a branch that still installs it.
  [ -e "$project/node_modules/.bin/husky-run" ] || ! grep -q '^# husky' "$script" || return 0
  feed "$script" "$@" || exit
  if grep -qE 'git[ -]lfs' "$script"; then lfs_ran=yes; fi
}

# Git LFS writes no hooks where there is a pre-push already, so their work is done here.
run_lfs() {
  [ -z "$lfs_ran" ] && [ -d "$common/lfs" ] || return 0
  case $hook in
    pre-push) ;;
    post-checkout | post-commit | post-merge) grep -qs lockable .gitattributes || return 0 ;;
    *) return 0 ;;
  esac
  if command -v git-lfs >/dev/null; then
    feed git lfs "$hook" "$@" || exit
  elif grep -qs filter=lfs .gitattributes; then
    stop "this repository uses Git LFS, and git-lfs is not on the PATH." "Install it, or add its folder in ~/.config/husky/init.sh."
  fi
}

# The hooks that git would run if the guard's were not in their place.
other_hooks() {
  lfs_ran=
  script=$project/.husky/$hook
  [ -f "$script" ] || script=.husky/$hook
  if [ -f "$script" ]; then
    # Older husky scripts source a generated file that a new worktree lacks.
    PATH=$project/node_modules/.bin:$PATH feed sh -ec "$(sed '/_\/husky\.sh/d' "$script")" "$script" "$@" || exit
  fi
  # Scripts that an earlier core.hooksPath had already switched off stay off.
  script=$git_hooks/$hook
  if [ -n "$git_hooks" ] && [ -f "$script" ] && ! grep -q 'earlierhookspath = .*husky' "$common/config"; then run_script "$@"; fi
  for script in "$common"/other-hooks*/"$hook"; do run_script "$@"; done
  if [ -n "$git_hooks" ] && [ -f "$here/place.sh" ]; then
    # The last value but the guard's own, from the clone's settings or the user's.
    path=
    values=$(git config --type=path --get-all core.hooksPath)
    while [ -n "$values" ] && [ -z "$path" ]; do
      path=${values##*"$newline"}
      values=${values%"$path"} && values=${values%"$newline"}
      case $path in */push-guard-hooks) path= ;; esac
    done
    case ${path%/} in
      '' | githooks | */githooks | githooks/_ | */githooks/_ | *.guard-hooks/_ | *.husky | *.husky/_) ;;
      *) [ "$path" -ef "$here" ] || [ "$path" -ef "$git_hooks" ] || { script=$path/$hook && run_script "$@"; } ;;
    esac
  fi
  run_lfs "$@"
}

# Node is started only where testAhead is named at all. A failure here must not disturb a commit.
test_ahead() {
  grep -qs testAhead push-guard.json package.json "$project/push-guard.json" "$project/package.json" ||
    git config pushGuard.testAhead >/dev/null || return 0
  # A rebase gets one run, at its end.
  git_dir=$(git rev-parse --git-dir)
  [ "${1-}" = rebase ] || { [ ! -d "$git_dir/rebase-merge" ] && [ ! -d "$git_dir/rebase-apply" ]; } || return 0
  (guard hook post-commit) </dev/null >/dev/null 2>&1 || return 0
}

case $hook in
  cli) guard "$@" ;;
  # The guard goes first, so that Git LFS uploads nothing for a push that is stopped.
  pre-push) input=$(cat) && feed guard hook pre-push "$@" && other_hooks "$@" ;;
  # It goes last here, to judge the message as other hooks left it.
  commit-msg) other_hooks "$@" && guard hook commit-msg "$@" ;;
  # Only a stack needs the warning, and a failure to give it must not stop a rebase.
  pre-rebase)
    other_hooks "$@"
    for file in "$common"/gh-stack "$common"/worktrees/*/gh-stack; do
      if [ -f "$file" ]; then (guard hook pre-rebase "$@"); break; fi
    done
    exit 0
    ;;
  post-commit | post-merge) other_hooks "$@" && test_ahead ;;
  post-rewrite) input=$(cat) && other_hooks "$@" && { [ "${1-}" != rebase ] || test_ahead rebase; } ;;
  reference-transaction) input=$(cat) && other_hooks "$@" ;;
  *) other_hooks "$@" ;;
esac
