from importlib import import_module

import numpy as np
import pytest
import tiny
import torch

from egg_numerals import agents, data, nil
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.launch.run import load_game, play
from egg_numerals.metrics import topsim
from egg_numerals.training import evaluation
from egg_numerals.training.coach import Coach
from egg_numerals.training.phase import Phase


class Recorder(Coach):
    """Notes every agent's weights before and after each phase."""

    def __init__(self):
        super().__init__(seed=0)
        self.phases = {}

    def train(self, game, phase, **others):
        before = self.weights(game)
        super().train(game, phase, **others)
        self.phases[self.progress.generation, phase.name] = before, self.weights(game)

    @staticmethod
    def weights(game):
        flat = torch.nn.utils.parameters_to_vector
        return {name: flat(getattr(game, name).parameters()) for name in ("sender", "receiver")}

    def changed(self, earlier, later):
        """The agents that differ between two moments: (generation, phase, 0 or 1 for its end)."""
        first, second = (self.phases[moment[:2]][moment[2]] for moment in (earlier, later))
        return {name for name in first if not first[name].equal(second[name])}


def chain(setup, coach, **schedule):
    schedule = nil.Schedule(**{"n_generations": 2, "learn_epochs": 2, **schedule})
    return nil.iterate(
        setup.make_game, setup.training_meanings, setup.play_phase(), schedule, coach
    )


def test_each_phase_trains_its_own_agents():
    setup, coach = tiny.experiment(), Recorder()
    list(chain(setup, coach))
    trained = {place: coach.changed((*place, 0), (*place, 1)) for place in coach.phases}
    assert list(trained.items()) == [
        ((1, "play"), {"sender", "receiver"}),
        ((2, "learn"), {"sender"}),
        ((2, "warmup"), {"receiver"}),
        ((2, "play"), {"sender", "receiver"}),
    ]


@pytest.mark.parametrize(
    ("reset", "first_phase", "new"),
    [
        ("both", "learn", {"sender", "receiver"}),
        ("sender", "learn", {"sender"}),
        ("receiver", "warmup", {"receiver"}),
    ],
)
def test_only_the_named_agents_are_new(reset, first_phase, new):
    setup, coach = tiny.experiment(), Recorder()
    list(chain(setup, coach, reset=reset))
    assert coach.changed((1, "play", 1), (2, first_phase, 0)) == new


@pytest.mark.parametrize(("transmission", "is_greedy"), [("greedy", True), ("sample", False)])
def test_the_lesson_is_a_share_of_the_parents_training_language(transmission, is_greedy):
    setup, coach = tiny.experiment(), Coach(0)
    parents, _ = chain(setup, coach, bottleneck=0.25, transmission=transmission)
    lesson = coach.progress.lesson
    assert len(set(lesson["rows"].tolist())) == 7  # Of 28 training meanings.
    greedy = agents.messages_of(parents, setup.training_meanings[lesson["rows"]])
    assert greedy.equal(lesson["messages"]) == is_greedy


def test_no_held_out_meaning_is_ever_taught(tmp_path, monkeypatch):
    taught, forward = set(), nil.SupervisedSender.forward

    def spy(self, sender_input, *rest):
        taught.update(map(tuple, sender_input.tolist()))
        return forward(self, sender_input, *rest)

    monkeypatch.setattr(nil.SupervisedSender, "forward", spy)
    language = tiny.run(tmp_path, **tiny.CHAIN, bottleneck=1).language()
    assert taught == set(map(tuple, language.meanings[language.splits == "train"].tolist()))


@pytest.mark.parametrize("variable_length", [False, True])
def test_a_long_lesson_hands_the_language_on_unchanged(variable_length):
    setup = tiny.experiment(hidden_size=32, variable_length=variable_length, lr=0.01)
    schedule = nil.Schedule(2, bottleneck=1, learn_epochs=300, warmup_epochs=0)
    no_play = Phase([], 0, make_optimizer=setup.play_phase().make_optimizer)
    parents, children = nil.iterate(setup.make_game, setup.meanings, no_play, schedule, Coach(0))
    spoken = [agents.messages_of(game, setup.meanings) for game in (parents, children)]
    assert len(spoken[0].unique(dim=0)) > 3
    assert (spoken[0] == spoken[1]).all(dim=1).float().mean() > 0.9


@pytest.mark.parametrize(
    "options",
    [
        {"game": "set_reconstruct", "estimator": "reinforce", "representation": "linear"},
        {"game": "set_reconstruct", "head": "count", "split": "extrapolate"},
        {"estimator": "scst", "representation": "image", "constant_area": True},
        {"preset": "thesis", "variable_length": True, "prior": "inverse_square"},
    ],
    ids=lambda options: ",".join(map(str, options.values())),
)
def test_every_generation_is_stored(tmp_path, options):
    folder = tiny.run(tmp_path, **tiny.CHAIN, **options)
    records = [record for record in folder.records() if record["mode"] == "language"]
    assert [record["generation"] for record in records] == [1, 2, 3]
    for record in records:
        language = folder.language(record["generation"])
        stored = record["topsim"]["hamming+edit"]
        expected = topsim(language.meanings, language.messages)
        assert np.isnan(expected) if stored is None else stored == pytest.approx(expected)
        assert sum(record["topsim_bands"].values()) == pytest.approx(1)
    assert folder.language_path().read_text() == folder.language_path(3).read_text()


def generation_steps(folder):
    return [record["steps"] for record in folder.records() if record["mode"] == "language"]


@pytest.mark.parametrize("reset", ["both", "sender", "receiver"])
def test_the_control_is_plain_play_for_as_many_steps(tmp_path, reset):
    options = {**tiny.CHAIN, "reset": reset, "stop_acc": 0}
    control = tiny.run(tmp_path / "control", **options, control=True)
    assert generation_steps(control) == generation_steps(tiny.run(tmp_path / "chain", **options))
    assert {record["phase"] for record in control.records()} == {"play"}


def test_patience_asks_for_a_streak(tmp_path):
    options = {"n_epochs": 9, "stop_acc": 0.001, "split": "none"}
    assert tiny.run(tmp_path, **options, patience=3).summary()["steps"] == 3 * 2


def test_the_control_can_follow_a_chain_that_stopped_early(tmp_path):
    options = {**tiny.CHAIN, "n_epochs": 9, "stop_acc": 0.001, "patience": 1, "split": "none"}
    stopped = tiny.run(tmp_path / "chain", **options)
    control = play("set_select", run_dir=tmp_path / "control", control_of=stopped.path)
    with pytest.raises(InputError, match="no chain of set_reconstruct"):
        play("set_reconstruct", run_dir=tmp_path / "other", control_of=stopped.path)
    assert generation_steps(control) == generation_steps(stopped) == [2, 10, 18]


class Meter(core.Callback):
    def __init__(self):
        self.costs, self.rates = [], []

    def on_epoch_end(self, loss, logs, epoch):
        self.costs.append(self.trainer.game.length_cost)
        self.rates.append(self.trainer.optimizer.param_groups[-1]["lr"])


def test_a_control_runs_its_schedules_once_over_all_its_play(tmp_path):
    meter = Meter()
    options = {"n_generations": 2, "n_epochs": 4, "learn_epochs": 0, "warmup_epochs": 0}
    schedules = {"variable_length": True, "length_cost": 0.2, "lr": 0.016, "lr_decay": 0.5}
    tiny.run(tmp_path, **options, **schedules, control=True, callbacks=[lambda *_: meter])
    assert meter.costs == pytest.approx([0, 0, 0.1, 0.2, 0.2, 0.2, 0.2, 0.2])
    assert meter.rates == pytest.approx([0.016] * 4 + [0.014, 0.010, 0.006, 0.002])


def test_play_does_not_stop_before_the_length_cost_is_paid_in_full(tmp_path):
    options = {"variable_length": True, "split": "none", "n_epochs": 8, "stop_acc": 0.001}
    assert tiny.run(tmp_path / "free", **options).summary()["steps"] < 8
    assert tiny.run(tmp_path / "costly", **options, length_cost=0.01).summary()["steps"] == 8


def test_a_chain_resumes_from_a_checkpoint_that_was_kept_in_memory():
    class Collector(Coach):
        def between_epochs(self):
            kept.append(self.checkpoint())

    kept, setup = [], tiny.experiment()
    *_, whole = chain(setup, Collector(0))
    *_, resumed = chain(setup, Coach(0, kept[4]))
    assert (kept[4].progress.phase, kept[4].progress.epoch) == ("learn", 1)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


def test_the_bands_of_a_sure_sender_hold_its_own_language(tmp_path):
    folder = tiny.run(tmp_path, split="none", n_epochs=10)
    game, setup = load_game(folder.path), tiny.experiment(split="none")
    for weights in game.sender.hidden_to_output.parameters():
        weights.data *= 1e5
    sure = evaluation.language_probabilities(setup, game, folder.language())
    band = max(0, int(folder.summary()["topsim"]["hamming+edit"] / 0.2))
    assert list(sure["topsim_bands"].values())[band] == 1
    assert sure["log_probability"] == pytest.approx(0, abs=1e-3)

    for weights in game.sender.hidden_to_output.parameters():
        weights.data.zero_()
    unsure = evaluation.language_probabilities(setup, game, folder.language())
    assert unsure["topsim_bands"]["below 0.2"] > 0.9
    assert unsure["log_probability"] == pytest.approx(35 * 3 * np.log(1 / 10))


def test_a_bad_schedule_is_named():
    with pytest.raises(InputError, match="--reset nobody"):
        nil.Schedule(2, reset="nobody")


@pytest.mark.egg
def test_a_stock_egg_game_can_be_iterated_whatever_its_checkpoint_flags(tmp_path):
    core.init(params=["--no_cuda", f"--checkpoint_dir={tmp_path}", "--preemptable"])

    def make_game():
        sender = core.RnnSenderReinforce(agents.SetEncoder(2, 4, 8), 5, 4, 8, 3, cell="gru")
        receiver = core.RnnReceiverDeterministic(agents.CountHead(2, 5, 8), 5, 4, 8)
        return core.SenderReceiverRnnReinforce(sender, receiver, agents.count_loss)

    meanings, coach = torch.randint(6, (20, 2)), Recorder()
    phase = Phase(data.RandomBatches(meanings, data.count_rounds, 10, 2), n_epochs=2)
    games = list(nil.iterate(make_game, meanings, phase, nil.Schedule(3, learn_epochs=2), coach))
    assert len(games) == 3
    assert coach.changed((3, "play", 0), (3, "play", 1)) == {"sender", "receiver"}
    assert list(tmp_path.iterdir()) == []
    assert core.get_opts().preemptable


@pytest.mark.parametrize(("messages", "is_greedy"), [("greedy", True), ("sample", False)])
def test_a_receiver_warms_up_on_greedy_or_sampled_messages(messages, is_greedy):
    setup, coach, modes = tiny.experiment(), Coach(0), {}

    def make_game():
        def note(receiver, *_):
            if receiver.training:
                modes[coach.progress.phase] = game.sender.training

        game = setup.make_game()
        game.receiver.register_forward_hook(note)
        return game

    schedule = nil.Schedule(2, learn_epochs=1, warmup_messages=messages)
    list(nil.iterate(make_game, setup.training_meanings, setup.play_phase(), schedule, coach))
    assert modes == {"play": True, "warmup": not is_greedy}


@pytest.mark.egg
def test_the_wrapped_sender_of_compo_vs_generalization_hands_on_whole_messages():
    zoo = import_module("egg.zoo.compo_vs_generalization.archs")
    core.init(params=["--no_cuda", "--lr=0.02", "--random_seed=0"])

    def make_game():
        sender = core.RnnSenderReinforce(zoo.Sender(6, 32), 3, 4, 32, 3, cell="gru")
        sender.hidden_to_output.bias.data[0] += 0.5
        receiver = core.RnnReceiverDeterministic(zoo.Receiver(6, 8), 4, 4, 8)
        return core.SenderReceiverRnnReinforce(zoo.PlusOneWrapper(sender), receiver, loss)

    def loss(sender_input, message, receiver_input, output, labels, aux_input):
        return (output - sender_input).square().sum(dim=1), {}

    meanings = 5 * torch.eye(6)
    phase = Phase([(meanings, meanings)], n_epochs=1)
    schedule = nil.Schedule(2, bottleneck=1, learn_epochs=100, warmup_epochs=1)
    games = list(nil.iterate(make_game, meanings, phase, schedule, Coach(0)))
    parents, children = (game.eval().sender(meanings, None)[0] for game in games)
    assert children.equal(parents)
    # Its symbol 0 reaches the receiver as a 1, and so ends nothing.
    assert agents.language_of(games[1], meanings).messages.tolist() == (parents[:, :3] - 1).tolist()
    assert (parents[:, :2] == 1).any()
