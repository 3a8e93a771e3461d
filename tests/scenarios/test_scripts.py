"""Launch scripts, which are followed and never run, and Megatron-LM's log."""

import subprocess

import pytest

SHAPE = "--num-layers 4 --hidden-size 256 --num-attention-heads 4 --vocab-size 1024 --micro-batch-size 1"
TRAIN = f"pretrain_gpt.py {SHAPE}"
LAUNCH = f"torchrun --nproc_per_node 2 {TRAIN}"

# Each sets N.
SNIPPETS = [
    "A=3; B=$((A * 2 + 10 / 3 - 7 % 4)); N=$(( ($B + 1) ** 2 ))",
    "N=$((1 << 4 > 9 ? 2 * -3 + 20 : 5))",
    "N=${UNSET:-${OTHER:-12}}",
    ": ${N:=9}; : ${N:=10}",
    'if [ -z "$N" ]; then N=40; fi',
    'A=7b; case "$A" in 1b) N=1;; 3b|7*) N=7;; *) N=9;; esac',
    "A=b; if [[ $A == a ]]; then N=1; elif [[ $A != c && ( 3 -gt 4 || 2 -le 2 ) ]]; then N=2; else N=3; fi",
    'N=1; [ "$N" = 1 ] && N=5; [ $N -lt 3 ] || N=$((N + 1)); ! test $N -eq 6 && N=0',
    "N=0; for i in 1 2 3 4; do if ((i == 3)); then continue; fi; ((N += i)); done",
    "N=1; for ((i = 0; i < 5; i++)); do N=$((N * 2)); done; while [ $N -lt 100 ]; do let N+=50; done",
    "twice() { local x=$1; echo $((2 * x)); }\nN=$(twice `expr 12 / 4`)",
    'A=(5 "6 7"\n 8 # it\'s last\n); A+=(9); N=$((${#A[@]} * 10 + ${A[2]}))',
    "P=/runs/size-24.json; P=${P##*-}; N=${P%.json}",
    "A='N=3'; eval $A; N+=1",
    'N=2; while [ $# -gt 0 ]; do N=$1; shift; done; echo "N=3" > /dev/null # N=4',
    "N=5; cat <<END > /dev/null\nN=6 it's\nEND\n",
]


def length(rigsim, script, *flags):
    return rigsim.json("import", *flags, stdin=script)["training"].get("seq_len")


def questions(rigsim, script):
    return {entry["key"]: entry for entry in rigsim.json("import", stdin=script)["imported"]["questions"]}


@pytest.mark.parametrize("snippet", SNIPPETS)
def test_a_value_is_what_bash_makes_of_it(rigsim, snippet):
    bash = subprocess.run(["bash", "-c", f"{snippet}\necho $N"], env={}, capture_output=True, check=True)
    assert length(rigsim, f"{snippet}\n{LAUNCH} --seq-length $N") == int(bash.stdout)


def test_nothing_is_run(rigsim, tmp_path):
    script = f"touch a; echo x > b; N=$(touch c; echo 8); eval touch d\n{LAUNCH} --seq-length $N"
    assert "line 1" in questions(rigsim, script)["training.seq_len"]["text"]
    assert not list(tmp_path.glob("[a-d]"))


@pytest.mark.parametrize(
    ("start", "key"),
    [
        ('\nMORE="--seq-length $SEQ"', "training.seq_len"),
        ('N=8\nif [ -d /data ]; then N=16; fi; MORE="--seq-length $N"', "training.seq_len"),
        ('MORE="--lr 1"\nif grep -q H100 gpus; then MORE+=" --fp8-format hybrid"; fi', "training.precision"),
        ('MORE=\ncase $SIZE in big) MORE="--recompute-activations";; esac', "training.recompute"),
        ('\nMORE="--bf16 $EXTRA"', "$EXTRA"),
    ],
)
def test_what_a_script_does_not_settle_stops_a_run_and_names_its_line(rigsim, start, key):
    script = f"{start}\n{LAUNCH} $MORE"
    assert "line 2" in questions(rigsim, script)[key]["text"]
    imported = rigsim("import", "--gpu", "a100", stdin=script).stdout
    assert rigsim.error("run", "-", stdin=imported)["key"] == key


def test_an_open_branch_matters_only_where_its_sides_differ(rigsim):
    script = f"""N=8; A="--seq-length $N"
if [ ! -f data ]; then echo missing; N=9; exit 1; fi
if [ -d old ]; then A="$A --load old"; fi
{LAUNCH} $A --global-batch-size $N"""
    assert set(questions(rigsim, script)) == {"cluster.gpu"}
    assert rigsim.json("import", stdin=script)["training"]["global_batch"] == 8


def test_a_command_that_only_prepares_is_passed_over(rigsim):
    assert length(rigsim, f"python prepare.py --seq-length 5\n{LAUNCH} --seq-length 64") == 64


def test_variables_may_be_given_or_sourced(rigsim, tmp_path):
    assert length(rigsim, f"{LAUNCH} --seq-length $(($1 * ${{K:-1}}))", "--var", "1=32", "--var", "K=2") == 64
    (tmp_path / "job").mkdir()
    (tmp_path / "job/site.env").write_text("SEQ=48\n")
    (tmp_path / "job/run.sh").write_text(f'source "$(dirname "$0")/site.env"\n{LAUNCH} --seq-length $SEQ')
    assert rigsim.json("import", "job/run.sh")["training"]["seq_len"] == 48


@pytest.mark.parametrize(
    ("start", "cluster"),
    [
        ("#SBATCH --nodes=4\n#SBATCH --gpus-per-node=8\nsrun python", (4, 8)),
        ("#SBATCH -N 4\nsrun torchrun --nproc_per_node 8", (4, 8)),
        ("#SBATCH -N2 --gres=gpu:a100:4\nsrun torchrun --nnodes $SLURM_NNODES --nproc_per_node gpu", (2, 4)),
        ("#SBATCH --nodes 8\nsrun -N 3 --ntasks-per-node=2 python", (3, 2)),
        ("#SBATCH --ntasks=16 --ntasks-per-node=4\nsrun --container-image x sh -c 'python", (4, 4)),
        ("CUDA_VISIBLE_DEVICES=1,3,5 deepspeed", (1, 3)),
        ("deepspeed --include a:0,1@b:2,3", (2, 2)),
    ],
)
def test_the_gpus_are_counted(rigsim, start, cluster):
    script = f"{start} {TRAIN}" + "'" * start.count("'")
    assert rigsim.json("import", stdin=script)["cluster"] == dict(
        zip(("nodes", "gpus_per_node"), cluster, strict=True)
    )


@pytest.mark.parametrize(
    ("start", "key"),
    [
        ("python", "cluster.gpus"),
        ("#SBATCH --nodes=4\nsrun python", "cluster.gpus_per_node"),
        ("#SBATCH --gpus-per-node=8\nsrun torchrun --nnodes ${SLURM_NNODES:-1}", "cluster.nodes"),
        ("deepspeed --hostfile hosts --num_gpus 8", "cluster.nodes"),
        ("mpirun -np 16 python", "cluster.nodes"),
        ("torchrun $DISTRIBUTED_ARGS", "cluster.nodes"),
    ],
)
def test_a_missing_count_stops_a_run_until_it_is_given(rigsim, start, key):
    imported = rigsim("import", "--gpu", "a100", stdin=f"{start} {TRAIN} --seq-length 64").stdout
    assert rigsim.error("run", "-", stdin=imported)["key"] == key
    assert rigsim.json("run", "-", "--cluster", "2xa100", "--advice", "none", stdin=imported)["gpus"] == 2


@pytest.mark.parametrize(
    ("script", "key", "line"),
    [
        (f'\nA="--bf16\n{LAUNCH}', "", 2),
        (f"\n\nif true; then\n{LAUNCH}", "", 3),
        (f"{LAUNCH}\nfi", "", 2),
        (f"A=(\n--lr 1\n--seq-length many\n)\n{LAUNCH} ${{A[@]}}", "--seq-length", 3),
        (f"\nif [ $BIG = 1 ]; then {LAUNCH} --bf16\nelse {LAUNCH}; fi", "", 2),
        (f"{LAUNCH} --num-experts 4 \\\n--moe-layer-freq [0]+[1]*9", "--moe-layer-freq", 2),
        (f"f() {{ f; }}; f\n{LAUNCH}", "", 1),
        (f"A=x; while true; do A=$A$A; done\n{LAUNCH}", "", 1),
    ],
)
def test_a_bad_script_is_refused_at_its_line(rigsim, script, key, line):
    error = rigsim.error("import", stdin=script)
    assert (error["kind"], error["key"], error["line"]) == ("input", key, line)


def test_the_table_of_arguments_reads_as_its_command_does(rigsim):
    arguments = {
        **{"add_bias_linear": False, "bf16": True, "cp_comm_type": None, "encoder_num_layers": 4},
        **{"fp16": False, "fp8": None, "global_batch_size": 16, "group_query_attention": False},
        **{"hidden_size": 256, "micro_batch_size": 1, "num_attention_heads": 4, "num_experts": None},
        **{"num_layers": 4, "num_query_groups": 1, "pipeline_model_parallel_size": 2, "rank": 0},
        **{"seq_length": 64, "swiglu": True, "virtual_pipeline_model_parallel_size": 2, "vocab_size": None},
        **{"cpu_offloading_num_layers": 2, "use_distributed_optimizer": True, "world_size": 4},
    }
    rows = "".join(f"0:   {name} {'.' * (48 - len(name))} {value}\n" for name, value in arguments.items())
    log = f"""[rank0]: it's starting\n0: ---- arguments ----\n{rows}0: ---- end of arguments ----
0:  > padded vocab (size: 1000) with 24 dummy tokens (new size: 1024)\n0:   seq_length ...... 1\n"""
    flags = """--disable-bias-linear --bf16 --global-batch-size 16 --pipeline-model-parallel-size 2 --swiglu \
--seq-length 64 --num-layers-per-virtual-pipeline-stage 1 --use-distributed-optimizer"""
    logged = rigsim.json("import", "--gpu", "a100", stdin=log)
    typed = rigsim.json("import", "--gpu", "a100", stdin=f"{LAUNCH} {flags}")
    assert logged.pop("imported") == {"not_modelled": ["cpu_offloading_num_layers: 2"]}
    assert logged == {**typed, "cluster": {"gpus": 4, "gpu": "a100"}}
