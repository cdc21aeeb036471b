"""The commands that make and measure models: `train`, `distill` and `evaluate`."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.cli.output import Commands, complain, emit
from todo_desktop.errors import UserError

if TYPE_CHECKING:
    from lhs_runtime.training.recipes import Run


def register(commands: Commands) -> None:
    train = commands.add_parser("train", help="train the full model, the parser or the ablations (train extra)")
    train.add_argument("what", nargs="?", choices=("full", "parser", "ablations"), default="full")
    train.add_argument("--epochs", type=_positive, default=2)
    train.add_argument("--messages", type=_positive, default=1500, help="for each ablation")
    distill = commands.add_parser("distill", help="train the small model, taught by the full one (train extra)")
    distill.add_argument("--teacher", type=Path, metavar="FOLDER", help="instead of the shipped full model")
    distill.add_argument("--epochs", type=_positive, default=3)
    for parser, run in ((train, _train), (distill, _distill)):
        parser.add_argument("--corpus", type=Path, required=True, metavar="FOLDER", help="of .jsonl.gz files")
        parser.add_argument("--names", type=Path, required=True, metavar="FOLDER", help="the census name lists")
        parser.add_argument(
            "--work", type=Path, default=Path("runs"), metavar="FOLDER", help="for progress and results"
        )
        parser.add_argument("--base", metavar="NAME", help="another backbone, by its name on the hub or its folder")
        parser.add_argument("--seed", type=int, default=0)
        parser.set_defaults(run=run)

    evaluate = commands.add_parser("evaluate", help="score a model on labelled mail")
    evaluate.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".jsonl.gz in the corpus format")
    evaluate.add_argument("--model", default="distilled", help="distilled, full, or a folder that training wrote")
    evaluate.set_defaults(run=_evaluate)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _need_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "onnxscript"))):
        raise UserError('This needs the train extra. In the project\'s folder, run: pip install ".[train]"')


def _run(args: argparse.Namespace) -> "Run":
    _need_extra()
    from lhs_runtime.training.recipes import Run

    return Run(args.corpus, args.names, args.work, args.seed, args.base)


def _train(args: argparse.Namespace) -> int:
    run = _run(args)
    from lhs_runtime.training import ablation, parser, recipes

    if args.what == "ablations":
        for row in ablation.ablate(run, args.messages):
            emit(row)
        return 0
    output = run.work / args.what
    if args.what == "parser":
        parser.train_parser((record.message.text for record in run.labelled), run.work / "parsed", output, run.seed)
    else:
        recipes.train_full(run, output, args.epochs)
    complain(f"Saved in {output}")
    return 0


def _distill(args: argparse.Namespace) -> int:
    run = _run(args)
    from lhs_runtime.checkpoint import FULL
    from lhs_runtime.training.recipes import distill

    distill(run, args.teacher or FULL, output := run.work / "distilled", args.epochs)
    complain(f"Saved in {output}")
    return 0


def _evaluate(args: argparse.Namespace) -> int:
    from lhs_runtime.checkpoint import DISTILLED, FULL, Config
    from lhs_runtime.engine import analyse, full_pipeline, onnx_pipeline
    from lhs_runtime.training.corpus import read_records
    from lhs_runtime.training.evaluation import evaluate

    corpora = [(file, read_records(file)) for file in args.files]
    folder = {"distilled": DISTILLED, "full": FULL}.get(args.model, Path(args.model))
    if Config.read(folder).adapter_rank:
        _need_extra()
        from lhs_runtime.training.recipes import DEVICE

        pipeline = full_pipeline(folder, DEVICE)
    else:
        pipeline = onnx_pipeline(folder)
    for file, records in corpora:
        figures = evaluate(records, analyse(pipeline, [record.message for record in records]))
        emit({"file": str(file), "messages": len(records)} | {name: round(x, 3) for name, x in figures.items()})
    return 0
