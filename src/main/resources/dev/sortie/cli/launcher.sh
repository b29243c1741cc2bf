#!/bin/sh
# Written by "sortie install".

# Java reads arguments and file names as ASCII under the C locale, and under one that is named but not installed.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX | *.[Uu][Tt][Ff]*8*) export LC_ALL=C.UTF-8 ;; esac

# The JVM and malloc reserve gigabytes of address space that they never use, unless they are told not to.
limits=
kib=$(ulimit -v)
if [ "${kib:-unlimited}" != unlimited ]; then
  export MALLOC_ARENA_MAX=1
  limits="-XX:ErgoHeapSizeLimit=$((kib / 5))k -XX:ReservedCodeCacheSize=48m -XX:CompressedClassSpaceSize=32m"
  limits="$limits -Dsortie.address-space=${kib}KB"
fi

# A JVM that fails exits with 1, which means "out of order" here. So it runs as a child, and exits with 101 for that.
stop() {
  trap '' HUP INT TERM
  kill "$!" 2>/dev/null
  wait
  exit "$1"
}
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 143' TERM
# A command in the background gets /dev/null as its input, unless it is given another, which must be open.
{ true 9<&0; } 2>/dev/null || exec </dev/null
{ @JAVA@ $limits -Dsortie.launcher=$$ @ARGUMENTS@ "$@" <&9 9<&- & } 9<&0
wait "$!"
status=$?
case $status in
  101) exit 1 ;;
  # Java failed, is missing, or died of SIGABRT or SIGSEGV.
  1 | 126 | 127 | 134 | 139)
    echo "sortie: Java failed${limits:+, perhaps because ulimit -v is only $kib}." >&2
    exit 4
    ;;
esac
exit "$status"
