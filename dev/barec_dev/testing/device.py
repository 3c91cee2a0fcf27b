"""A second device for a machine that has none. It computes on the CPU, and like a GPU it refuses to mix devices.

Importing this registers the device with torch for good, so do it only in a process of its own. It stands in for neither
autocast nor CUDA graphs.
"""

from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("standin")
DEVICE, aten = torch.device("standin:0"), torch.ops.aten
torch.standin.get_amp_supported_dtype = lambda: [torch.float32]
torch.autograd.set_multithreading_enabled(False)
_MAY_MIX = (aten.copy_, aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)  # as on CUDA


class Remote(torch.Tensor):
    """A tensor on the device."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held: torch.Tensor) -> "Remote":
        layout = {"strides": held.stride(), "storage_offset": held.storage_offset(), "dtype": held.dtype}
        with torch.inference_mode(held.is_inference()):
            self = torch.Tensor._make_wrapper_subclass(cls, held.shape, device=DEVICE, **layout)
        self.held = held
        return self

    def __repr__(self) -> str:
        return f"Remote({self.held!r})"

    def tolist(self) -> Any:
        return self.cpu().tolist()

    # Libraries that save weights reach past the operations, for the memory itself.
    def untyped_storage(self) -> Any:
        return self.held.untyped_storage()

    def data_ptr(self) -> int:
        return self.held.data_ptr()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.held.__reduce_ex__(protocol)

    @classmethod
    def __torch_dispatch__(cls, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if operation.overloadpacket is aten.to:  # which inference mode leaves whole
            return operation.decompose(*args, **kwargs or {})
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
        if operation.overloadpacket not in _MAY_MIX and any(not isinstance(t, cls) and t.ndim for t in tensors):
            raise RuntimeError(f"{operation} was given tensors on two devices.")
        given = {id(getattr(each, "held", each)): each for each in tensors}
        args, kwargs = tree_map(lambda each: getattr(each, "held", each), (args, kwargs or {}))
        leaves = torch.device(kwargs.get("device") or DEVICE).type == "cpu"
        result = operation(*args, **kwargs | ({"device": "cpu"} if "device" in kwargs else {}))

        def placed(each: Any) -> Any:
            if leaves or not isinstance(each, torch.Tensor):
                return each
            return given[id(each)] if id(each) in given else cls(each)

        return tree_map(placed, result)


def _make(operation: Any, *args: Any, **kwargs: Any) -> Any:
    """Operations that have no tensor on the device yet, such as `empty`, and those that torch calls from C++."""
    if operation is aten._copy_from.default:
        operation, args = aten.copy_.default, (args[1], args[0])
    return Remote.__torch_dispatch__(operation, (), args, kwargs)


_library = torch.library.Library("_", "IMPL")
_library.fallback(_make, "PrivateUse1")
