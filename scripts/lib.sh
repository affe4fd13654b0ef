# shellcheck shell=bash
# What the scripts in this folder share. Source it:
#
#   . "$(dirname "$0")/lib.sh"
#   need_java
#   need_redis || die "This needs redis-server."
#   build molt-cli
#
# Messages go to standard error, and the working directory is left alone.
# With MOLT_NO_INSTALL=1 no system package is installed.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
JAVA=${JAVA_HOME:+$JAVA_HOME/bin/}java
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/molt/bin
PATH=$PATH:$TOOLS
NEWEST_BOOT=4.2.0
# shellcheck disable=SC2034 # For scripts/fit.
BOOT_VERSIONS=(3.3.13 3.5.16 4.0.10 "$NEWEST_BOOT")

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 2
}

has() { command -v "$1" >/dev/null 2>&1; }

need_java() {
  local version
  version=$("${JAVA}c" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p') || true
  [ "${version:-0}" -ge 17 ] ||
    die "Molt needs a JDK, version 17 or later. Install one, or point JAVA_HOME at it."
}

java_version() { "$1" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p'; }

# Prints the newest java program among JAVA_HOME's and those where Linux and macOS keep JDKs.
newest_java() {
  local newest=$JAVA java
  for java in /usr/lib/jvm/*/bin/java /Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java; do
    if [ -x "${java}c" ] && [ "$(java_version "$java")" -gt "$(java_version "$newest")" ]; then
      newest=$java
    fi
  done
  command -v "$newest"
}

# maven ARGUMENT...: runs Maven on this checkout, by the wrapper where mvn is missing.
maven() {
  local mvn=mvn
  has mvn || mvn=./mvnw
  (cd "$ROOT" && "$mvn" -B -ntp "$@")
}

# build MODULE [MAVEN_ARGUMENT...]: packages a module and those it needs, without their tests.
build() {
  local module=$1 output
  shift
  say "Building $module (the first build downloads its dependencies)..."
  output=$(maven -q -pl "$module" -am -DskipTests "$@" package 2>&1) || die "$output"
}

# test_starter_on BOOT JAVA: runs the starter and its tests as they were compiled, for the oldest Boot.
test_starter_on() {
  maven -pl molt-spring-boot-starter -am -Dspring-boot.version="$1" -Djvm="$(command -v "$2")" \
    -Dmaven.main.skip -Dtest='dev/molt/spring/**/*Test' compile surefire:test
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else has sudo && sudo "$@"; fi
}

# install_package APT_NAMES BREW_NAME: says what it is about to install; fails if it cannot.
install_package() {
  if [ -n "${MOLT_NO_INSTALL:-}" ]; then
    return 1
  elif has apt-get; then
    say "Installing $1 with apt-get, which may ask for your password and may start a service."
    as_root apt-get update -qq >&2 || true
    # shellcheck disable=SC2086 # The names are separate words.
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends $1 >&2
  elif has brew; then
    say "Installing $2 with Homebrew."
    brew install "$2" >&2
  else
    return 1
  fi
}

need_redis() {
  if [ -n "${MOLT_REDIS_SERVER:-}" ]; then
    has "$MOLT_REDIS_SERVER" || die "MOLT_REDIS_SERVER is not a program: $MOLT_REDIS_SERVER"
  else
    has redis-server || install_package redis-server redis
  fi
}

# Looks where the test kit's Postgres class does.
need_postgres() {
  local parent
  has postgres && has initdb && return
  for parent in /usr/lib/postgresql /opt/homebrew/opt /usr/local/opt; do
    compgen -G "$parent/*/bin/initdb" >/dev/null && return
  done
  install_package postgresql postgresql@17
}

need_mariadb() {
  has mariadbd || [ -x /usr/sbin/mariadbd ] ||
    install_package "mariadb-server-core mariadb-client-core" mariadb
}

# Debian's package would start a Prometheus server, so only the one program is unpacked.
need_promtool() {
  has promtool && return
  if [ -n "${MOLT_NO_INSTALL:-}" ] || ! has apt-get; then
    install_package prometheus prometheus
    return
  fi
  say "Unpacking promtool into $TOOLS from the system's Prometheus package."
  apt-cache show prometheus >/dev/null 2>&1 || as_root apt-get update -qq >&2 || return
  local package=prometheus work
  if apt-cache show promtool 2>/dev/null | grep '^Package:' >/dev/null; then package=promtool; fi
  work=$(mktemp -d)
  (cd "$work" && apt-get download -qq "$package" >&2 && dpkg -x ./*.deb . &&
    mkdir -p "$TOOLS" && mv usr/bin/promtool "$TOOLS") || true
  rm -rf "$work"
  has promtool
}

# run_drills CLASS ARGUMENT...: becomes a program of the drills module, so that Ctrl-C reaches it.
run_drills() {
  build verification/drills -Dmaven.test.skip
  local target=$ROOT/verification/drills/target
  exec "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn32m \
    -cp "$target/classes:$(cat "$target/classpath")" "dev.molt.drills.$1" "${@:2}"
}
