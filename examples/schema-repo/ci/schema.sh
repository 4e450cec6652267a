#!/bin/sh
# Sends table files to Icelift as one batch, and fails unless it answers OK.
#
#   schema.sh validate BASE   the files changed since BASE: a branch may be behind on the others
#   schema.sh apply [BASE]    all files, so that what an earlier pipeline missed is made up for
set -eu

action=${1:?Give validate or apply}
base=${2:-}
: "${ICELIFT_URL:?Set it to the address of icelift serve}" "${ICELIFT_TOKEN:?Set it to a token}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

table_files() {
  git -c core.quotePath=false "$@" -- ':(icase)tables/*.yaml' ':(icase)tables/*.yml'
}

case $action in
  validate) table_files diff --name-only --no-renames --diff-filter=d "$base" HEAD ;;
  apply) table_files ls-files ;;
  *) echo "Give validate or apply, not $action." >&2 && exit 2 ;;
esac >"$work/files"

# BASE is all zeros on a first push.
if git cat-file -e "$base^{commit}" 2>/dev/null; then
  table_files diff --name-only --find-renames --diff-filter=D "$base" HEAD |
    sed 's/$/ was deleted. Its table stays as it is./'
fi

if [ ! -s "$work/files" ]; then
  echo "There is no table file to $action."
  exit 0
fi

while IFS= read -r file; do
  printf '%s\n' "--- # file: $file"
  # Joined to others, a UTF-16 file could not be told from garbage.
  case $(od -An -N2 -tx1 "$file") in
    *'ff fe' | *'fe ff') iconv -f UTF-16 -t UTF-8 "$file" ;;
    *) cat "$file" ;;
  esac
  echo
done <"$work/files" >"$work/body"

# In a file, since other processes can see a command line.
printf 'Authorization: Bearer %s\n' "$ICELIFT_TOKEN" >"$work/header"

status=0
curl --silent --show-error --fail-with-body --connect-timeout 10 --header "@$work/header" \
  --url-query "note=$(git log -1 --format='%h by %an')" --data-binary "@$work/body" \
  "${ICELIFT_URL%/}/v1/schema/$action" >"$work/reply" || status=$?
cat "$work/reply"

# A proxy's login page also comes with 200.
if [ "$status" -ne 0 ] || ! grep -q '^{"status":"OK"' "$work/reply"; then
  echo "The $action failed: Icelift did not answer OK." >&2
  exit 1
fi
