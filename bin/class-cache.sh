# Part of bin/icelift: Java's class-data sharing, which saves parsing and verifying the same classes
# at every start. Java checks an archive against itself and the jars, and ignores one that is off.

checksum() {
  local sum
  sum=$(cksum)
  echo "${sum%% *}"
}

# Sets $cache, and in it the $archive of this Java and these jars. Fails if there is to be none.
locate_class_archive() {
  cache=${ICELIFT_CLASS_CACHE:-}
  if [ -z "$cache" ]; then
    # Under sudo, HOME may be someone else's.
    [ -O "${HOME:-}" ] || return
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/icelift/classes
  fi
  # Java splits the archive's path at colons.
  [[ $cache == /* && $cache != *:* ]] || return
  # Java 17 shares no class of a jar whose path needs escaping in a URL.
  local IFS=: escaped='[^A-Za-z0-9/:*._+@~-]'
  [[ ! $classpath =~ $escaped ]] || return
  installation=icelift-$(checksum <<<"$home $java_home")
  archive=$cache/$installation-$({ LC_ALL=C TZ=UTC TIME_STYLE=long-iso ls -dLog "$java_home/lib/modules" $classpath 2>/dev/null || true; } | checksum).jsa
}

# An archive is code, so it is trusted only where nobody else could swap it.
cache_is_private() {
  [ -O "$cache" ] && [ -n "$(find -H "$cache" -maxdepth 0 ! -perm -020 ! -perm -002)" ]
}

has_class_archive() {
  cache_is_private && [ -O "$archive" ] && [ "$archive" -nt "$app_jar" ] &&
    [ "$archive" -nt "$java_home/lib/modules" ]
}

# Learns which classes are needed from a demo that sees none of the user's files or variables.
make_class_archive() (
  umask 077
  mkdir -p "$cache" && cache_is_private || exit
  find -H "$cache" -maxdepth 1 \( -name 'icelift-*.jsa' -atime +30 -o -name 'icelift-*.jsa.work' -mmin +1440 \) \
    -exec rm -rf {} +
  # One process gets the directory. After a failure it stays, which holds off the next try for a day.
  work=$archive.work
  mkdir "$work" && cd "$work" || exit
  if env -i "PATH=$PATH" LC_ALL=C.UTF-8 "CLASSPATH=$classpath" "$java" "${options[@]}" -XX:TieredStopAtLevel=1 \
    -XX:ArchiveClassesAtExit=new.jsa "-Djava.io.tmpdir=$work" io.icelift.cli.Icelift demo >log 2>&1 &&
    [ -s new.jsa ]; then
    sync new.jsa
    rm -f "$cache/$installation"-*.jsa
    # Room for four, however many installations come and go.
    ls -tu "$cache"/icelift-*.jsa 2>/dev/null | tail -n +4 | while IFS= read -r unused; do rm -f "$unused"; done || true
    mv new.jsa "$archive" && rm -rf "$work"
  else
    rm -rf .icelift new.jsa
    touch failed
    exit 1
  fi
)

in_container() {
  [ -e /.dockerenv ] || [ -e /run/.containerenv ] || [ -n "${KUBERNETES_SERVICE_HOST:-}${CONTAINER_ID:-}" ]
}

# Waits for the command to end, so that it keeps all the cores.
make_class_archive_afterwards() {
  # A fresh build is likely to be replaced soon.
  [ -z "$(find "$app_jar" -mmin -10)" ] || return 0
  # A scheduler's container would lose the archive, and has no memory to spare for a second Java.
  [ -t 2 ] || ! in_container || return 0
  # One try an hour, also where every run comes from another directory or machine.
  [ -z "$(find -H "$cache" -maxdepth 1 -name 'icelift-*.jsa*' -mmin -60 2>/dev/null)" ] || return 0
  (
    {
      # The caller may be waiting for a pipe to close, or hold a lock through a descriptor.
      for descriptor in /dev/fd/*; do
        [ "${descriptor##*/}" -le 2 ] || eval "exec ${descriptor##*/}>&-"
      done
      while kill -0 $$; do sleep 1; done
      renice -n 19 -p "$(exec sh -c 'echo $PPID')" || true
      has_class_archive || make_class_archive
    } </dev/null >/dev/null 2>&1 &
  )
}

share_classes() {
  case ${ICELIFT_JAVA_OPTS:-} in
    *SharedArchiveFile* | *ArchiveClassesAtExit* | *-Xshare:*) return ;;
  esac
  locate_class_archive || return 0
  if has_class_archive; then
    # Java's warnings would go to standard output, and relocating the archive would cost 0.2 s.
    options+=("-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off,class+path=off'
      -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
  else
    make_class_archive_afterwards
  fi
}

# For --cache-classes.
share_classes_now() {
  locate_class_archive ||
    fail "The class cache needs a home directory of yours, or an absolute path in ICELIFT_CLASS_CACHE; and Icelift in a path of plain ASCII, without spaces."
  if ! has_class_archive; then
    [ ! -e "$archive.work/failed" ] || rm -rf "$archive.work"
    make_class_archive ||
      fail "The class cache was not made. $cache must be a directory that only you can write; if another command is at work there, wait for it, or else see $archive.work/log."
  fi
  echo "$archive"
}
