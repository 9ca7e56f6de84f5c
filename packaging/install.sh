#!/bin/sh
# Copies Wrybill from this folder into a prefix, or removes it from there.
set -eu

action=install
if [ "${1-}" = --remove ]; then
  action=remove
  shift
fi
case $#:${1-} in
  0:) if [ "$(id -u)" = 0 ]; then prefix=/usr/local; else prefix=$HOME/.local; fi ;;
  1:[!-]*) prefix=$(realpath -m -- "$1") ;;
  *)
    echo "Usage: $0 [--remove] [PREFIX]    (default: ~/.local, or /usr/local for root)" >&2
    exit 2
    ;;
esac
# The desktop file and the AppArmor profile name the binary, and each gives these a meaning.
case $prefix in *[]\"\`\$\\%\&\|*?^{}[]* | *[[:cntrl:]]*)
  echo "The prefix may hold none of these characters: \" \` \$ \\ % & | * ? ^ { } [ ]" >&2
  exit 2
  ;;
esac
cd "$(dirname "$0")"
binary=$prefix/bin/wrybill

find bin share -type f | while read -r file; do
  rm -f "$prefix/$file"
  if [ $action = install ]; then
    install -D -m "$(stat -c %a "$file")" "$file" "$prefix/$file"
  fi
done
if [ $action = install ]; then
  sed -i "s|^Exec=wrybill|Exec=\"$binary\"|" "$prefix/share/applications/wrybill.desktop"
  sed -i "s|wrybill \"/usr/bin/wrybill|wrybill-local \"$binary|" "$prefix/share/wrybill/apparmor"
fi
update-desktop-database -q "$prefix/share/applications" 2>/dev/null || true
if [ $action = remove ]; then
  echo "Removed Wrybill from $prefix. Your profile is untouched."
  exit
fi

echo "Installed $binary"
case :$PATH: in *:"$prefix/bin":*) ;; *) echo "Add $prefix/bin to your PATH." ;; esac
if ! "$binary" --version >/dev/null; then
  echo "It cannot run yet. Install the packages listed in $prefix/share/doc/wrybill/install.md" >&2
  exit 1
fi
if [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ]; then
  echo "This system's AppArmor must allow the sandbox. Run:"
  echo "  sudo install -m 644 \"$prefix/share/wrybill/apparmor\" /etc/apparmor.d/wrybill-local"
  echo "  sudo apparmor_parser --replace /etc/apparmor.d/wrybill-local"
fi
