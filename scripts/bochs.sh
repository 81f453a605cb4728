#!/usr/bin/env bash
# Runs a static linux/amd64 program on an emulated CPU with AVX-512 and AVX512_BF16, to test
# assembly that the real CPU lacks. It boots Linux in Bochs, without network or display, prints
# the program's standard output and error, merged, and exits with the program's status.
#
#   CGO_ENABLED=0 go test -c -o kernel.test ./internal/kernel
#   scripts/bochs.sh ./kernel.test -test.short -test.v
#
# The program gets the NMTX_* variables, one CPU, no input, and an empty working folder.
# Its clock is emulated, so its timings mean nothing. The status is 124 when the time limit
# is reached, and 125 when the emulator could not run the program.
#
# Bochs 3.0 gets the upper half of VCVTNE2PS2BF16's result wrong: at 512 bits it repeats the lower
# half. VCVTNEPS2BF16 and VDPBF16PS are right.
#
# It needs these packages of Debian 13 (the Bochs 2.7 of Debian 12 has no BF16):
#   bochs bochs-term bochsbios vgabios linux-image-cloud-amd64 busybox-static
#   isolinux syslinux-common genisoimage cpio
#
#   BOCHS_ROOT     the folder that the defaults below are under, for unpacked packages (/)
#   BOCHS          the emulator (usr/bin/bochs)
#   BOCHS_BIOS     the folder of BIOS-bochs-latest and VGABIOS-lgpl-latest (usr/share/bochs)
#   BOCHS_KERNEL   the kernel (the newest boot/vmlinuz-*)
#   BOCHS_CPU      a model from `bochs --help cpu` (sapphire_rapids; corei7_skylake_x lacks BF16)
#   BOCHS_AMX      1 turns AMX on, which needs Linux 6.15 or later, as in trixie-backports (off)
#   BOCHS_MEMORY   the guest's memory in MiB, at most 2048 (1024)
#   BOCHS_TIMEOUT  the time limit in seconds, with the boot (600)
set -euo pipefail

fail() {
	echo "bochs.sh: $*" >&2
	exit 125
}

# need FILE REMEDY
need() {
	[[ -f $1 && -r $1 ]] || fail "cannot read $1; $2"
}

# quote prints each argument as one word of a POSIX shell.
quote() {
	local word quoted="'\\''"
	for word; do printf " '%s'" "${word//\'/"$quoted"}"; done
}

(($# > 0)) || fail "usage: bochs.sh STATIC_LINUX_AMD64_BINARY [ARGS...]"
program=$1
shift

root=${BOCHS_ROOT:-}
bochs=${BOCHS:-$root/usr/bin/bochs}
bios=${BOCHS_BIOS:-$root/usr/share/bochs}
kernel=${BOCHS_KERNEL:-$(printf '%s\n' "$root"/boot/vmlinuz-* | sort -V | tail -n 1)}
cpu=${BOCHS_CPU:-sapphire_rapids}
memory=${BOCHS_MEMORY:-1024}
limit=${BOCHS_TIMEOUT:-600}
busybox=$root/usr/bin/busybox
isolinux=$root/usr/lib/ISOLINUX/isolinux.bin
ldlinux=$root/usr/lib/syslinux/modules/bios/ldlinux.c32

need "$program" "name a program built with CGO_ENABLED=0"
if grep -qa /ld-linux <(head -c 4096 "$program"); then
	fail "$program is linked dynamically; build it with CGO_ENABLED=0"
fi
need "$bios/BIOS-bochs-latest" "install bochsbios, or set BOCHS_BIOS"
need "$bios/VGABIOS-lgpl-latest" "install vgabios, or set BOCHS_BIOS"
need "$kernel" "install linux-image-cloud-amd64, or set BOCHS_KERNEL"
need "$busybox" "install busybox-static"
need "$isolinux" "install isolinux"
need "$ldlinux" "install syslinux-common"
for tool in "$bochs" genisoimage cpio; do
	command -v "$tool" >/dev/null || fail "cannot run $tool; install the packages listed at the top of $0"
done

work=$(mktemp -d)
emulator=
# shellcheck disable=SC2317 # called by the trap
cleanup() {
	if [[ $emulator ]]; then
		kill "$emulator" 2>/dev/null || true
		wait "$emulator" || true
	fi
	rm -rf "$work"
}
trap cleanup EXIT

# The first serial port carries the kernel's messages and the exit status, the second the output.
mkdir -p "$work"/guest/{bin,dev,proc,sys,tmp,work} "$work/cd"
install -m 755 "$busybox" "$work/guest/bin/busybox"
install -m 755 "$program" "$work/guest/program"
variables=()
for name in $(compgen -e NMTX_); do variables+=("$name=${!name}"); done
cat >"$work/guest/init" <<EOF
#!/bin/busybox sh
busybox mount -t devtmpfs dev /dev
busybox mount -t proc proc /proc
busybox mount -t sysfs sys /sys
exec 3>/dev/ttyS1
busybox stty raw 115200 <&3
cd /work
busybox env -i HOME=/tmp$(quote "${variables[@]}" /program "$@") </dev/null >&3 2>&3 3>&-
status=\$?
busybox stty raw <&3 # waits until the output has been sent
echo "<0>program exited with \$status" >/dev/kmsg
busybox reboot -nf
EOF
chmod +x "$work/guest/init"
(cd "$work/guest" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/cd/initrd"

# A reboot or a panic becomes a triple fault, at which Bochs exits.
options=("console=ttyS0,115200" quiet reboot=t panic=-1)
# The counters of aperfmperf are missing. So is XFD, feature 324, without which Linux crashes when it enables AMX.
# Told that XFD is there, it gives a program the tiles, but does not save them when it switches threads.
if [[ ${BOCHS_AMX:-} ]]; then
	options+=("clearcpuid=aperfmperf" setcpuid=324)
else
	options+=("clearcpuid=amx_tile,aperfmperf")
fi
# The guest's clock counts instructions, about as many a second as Bochs executes.
ips=50000000
options+=("tsc_early_khz=$((ips / 1000))" tsc=reliable)
# The rest shortens the boot.
options+=(nokaslr nosmp mitigations=off acpi=off pci=off cryptomgr.notests init_on_alloc=0)
options+=("initcall_blacklist=init_hw_perf_events,trace_eval_init,tracer_init_tracefs,init_kprobe_trace,jent_mod_init,load_system_certificate_list,slab_sysfs_init,param_sysfs_builtin_init")
cp "$kernel" "$work/cd/linux"
cp "$isolinux" "$ldlinux" "$work/cd"
echo "default linux initrd=initrd ${options[*]}" >"$work/cd/isolinux.cfg"
genisoimage -quiet -o "$work/cd.iso" -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table "$work/cd"

cat >"$work/bochsrc" <<EOF
display_library: term
romimage: file="$bios/BIOS-bochs-latest", options=fastboot
vgaromimage: file="$bios/VGABIOS-lgpl-latest"
cpu: model=$cpu, ips=$ips, reset_on_triple_fault=0
memory: guest=$memory, host=$memory
clock: sync=none
ata0-master: type=cdrom, path="$work/cd.iso", status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev="$work/console"
com2: enabled=1, mode=file, dev="$work/output"
sound: driver=dummy
speaker: enabled=0
log: "$work/log"
panic: action=fatal
EOF

touch "$work"/{console,output,log}
# Bochs survives SIGTERM, so timeout follows it with SIGKILL, also when it passes on cleanup's.
TERM=vt100 timeout --foreground -k 0.1 "$limit" \
	nice "$bochs" -q -f "$work/bochsrc" </dev/null >"$work/screen" 2>&1 &
emulator=$!
tail -c +1 -f -s 0.1 --pid="$emulator" "$work/output" &
ended=0
wait "$emulator" || ended=$?
emulator=
wait

status=$(sed -n 's/.*program exited with \([0-9]*\).*/\1/p' "$work/console")
[[ -z $status ]] || exit "$status"
if ((ended == 124 || ended == 137)); then
	echo "bochs.sh: $program did not end within $limit s; run less, or raise BOCHS_TIMEOUT" >&2
	exit 124
fi
tail -n 20 "$work"/{screen,log,console} >&2
fail "Bochs stopped before $program ended; its last messages are above"
