# Named and timed steps, for a script with `set -e`.
scratch=$(mktemp -d)
background=()
# Even after a failure, since apt must not be interrupted.
trap 'wait; rm -rf "$scratch"' EXIT

step() {
  local name=$1 began=$SECONDS
  shift
  echo "==> $name"
  "$@"
  echo "<== $name: passed in $((SECONDS - began)) s"
}

# The step's output is kept for `finish_background`.
in_background() {
  step "$@" >"$scratch/${#background[@]}.log" 2>&1 &
  background+=("$! $1")
}

# Prints each step's output in turn, and fails if any of them did.
finish_background() {
  local number pid name status=0
  for number in "${!background[@]}"; do
    read -r pid name <<<"${background[number]}"
    wait "$pid" || { status=1; echo "<== $name: FAILED" >>"$scratch/$number.log"; }
    cat "$scratch/$number.log"
  done
  background=()
  return $status
}
