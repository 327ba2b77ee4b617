from dataclasses import replace

import pytest

from gpuedu import find_gpu, occupancy, roofline
from gpuedu.hardware.live import DeviceReport, from_device

RTX_3080 = DeviceReport(
    "NVIDIA GeForce RTX 3080", "8.6", 68, 1_710_000, 9_501_000, 320, 10 * 2**30, 5 * 2**20,
    1536, 16, 65536, 102400, 101376, 1024,
)  # fmt: skip


def test_an_unlisted_card_gets_figures_from_its_own_report():
    gpu = from_device(RTX_3080)
    assert (gpu.sms, round(gpu.bandwidth)) == (68, 760)
    assert gpu.peaks["fp32"] == pytest.approx(29.8, abs=0.1)
    assert gpu.peaks["fp16"] == pytest.approx(59.5, abs=0.1)  # the GeForce rate


def test_a_listed_card_is_its_row_unless_its_sm_count_differs():
    assert from_device(replace(RTX_3080, name="RTX 3090", sms=82)) is find_gpu("RTX 3090")
    assert from_device(replace(RTX_3080, name="RTX 3090", sms=41)).sms == 41


def test_an_unlisted_architecture_uses_the_devices_limits():
    gpu = from_device(replace(RTX_3080, name="GB10", cc="12.1", blocks_per_sm=20))
    assert occupancy(gpu, 32, 16).blocks == 20
    assert "assumed" in gpu.arch.note


def test_a_card_without_tensor_cores_has_no_fp16_peak():
    with pytest.raises(ValueError, match="no known fp16 peak"):
        roofline(from_device(replace(RTX_3080, name="GeForce GTX 1660", cc="7.5")), 1, 1, 1)
