"""Creates pipelines on lavapipe under the validation layers, and gathers the VUIDs of their errors."""

import ctypes
from pathlib import Path
from typing import Any

from structures import Structures

STAGE_FLAGS = {
    "vert": "VK_SHADER_STAGE_VERTEX_BIT",
    "tesc": "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT",
    "tese": "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT",
    "geom": "VK_SHADER_STAGE_GEOMETRY_BIT",
    "task": "VK_SHADER_STAGE_TASK_BIT_EXT",
    "mesh": "VK_SHADER_STAGE_MESH_BIT_EXT",
    "frag": "VK_SHADER_STAGE_FRAGMENT_BIT",
    "comp": "VK_SHADER_STAGE_COMPUTE_BIT",
}

# The bindings of set 0, which every case shares.
_BINDINGS = ["STORAGE_BUFFER", "COMBINED_IMAGE_SAMPLER", "STORAGE_IMAGE", "UNIFORM_BUFFER"]

_Callback = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p)


class Layers:
    def __init__(self, prefix: Path) -> None:
        self.structures = Structures(prefix / "share/vulkan/registry/vk.xml")
        self._loader = ctypes.CDLL(str(prefix / "lib/libvulkan.so.1"))
        self._errors: dict[str, str] = {}
        self._callback = _Callback(self._note_error)
        make = self.structures.make
        instance = self._create(
            self._loader.vkCreateInstance,
            make(
                "VkInstanceCreateInfo",
                pApplicationInfo=make("VkApplicationInfo", apiVersion=1 << 22 | 4 << 12),
                enabledLayerCount=1,
                ppEnabledLayerNames=[b"VK_LAYER_KHRONOS_validation"],
                enabledExtensionCount=1,
                ppEnabledExtensionNames=[b"VK_EXT_debug_utils"],
            ),
        )
        self._loader.vkGetInstanceProcAddr.restype = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)
        self._create(
            self._loader.vkGetInstanceProcAddr(instance, b"vkCreateDebugUtilsMessengerEXT"),
            make(
                "VkDebugUtilsMessengerCreateInfoEXT",
                messageSeverity="VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT",
                messageType="VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT",
                pfnUserCallback=ctypes.cast(self._callback, ctypes.c_void_p).value,
            ),
            instance,
        )
        self._physical_device = ctypes.c_void_p()
        count = ctypes.c_uint32(1)
        self._loader.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), ctypes.byref(self._physical_device))

    def _note_error(self, severity: int, kind: int, address: int, user: int) -> int:
        data = type(self.structures.make("VkDebugUtilsMessengerCallbackDataEXT")).from_address(address)
        self._errors[ctypes.string_at(data.pMessageIdName).decode()] = ctypes.string_at(data.pMessage).decode()
        return 1  # the call then stops before it reaches the driver

    def _create(self, function: Any, description: Any, *owner: ctypes.c_void_p) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        if status := function(*owner, ctypes.byref(description), None, ctypes.byref(handle)):
            raise RuntimeError(f"{type(description).__name__} failed with {status}: {self._errors}")
        return handle

    def create_device(self, offered: dict[str, Any]) -> ctypes.c_void_p:
        """With just the extensions and features of this block of a profile."""
        make = self.structures.make
        features = dict(offered["features"])
        chain = make(
            "VkPhysicalDeviceFeatures2",
            features=make("VkPhysicalDeviceFeatures", **features.pop("VkPhysicalDeviceFeatures")),
        )
        last = chain
        for name, members in features.items():
            last = make(name, pNext=last, **members)
        description = make(
            "VkDeviceCreateInfo",
            pNext=last,
            queueCreateInfoCount=1,
            pQueueCreateInfos=make("VkDeviceQueueCreateInfo", queueCount=1, pQueuePriorities=[ctypes.c_float(1)]),
            enabledExtensionCount=len(offered["extensions"]),
            ppEnabledExtensionNames=[name.encode() for name in offered["extensions"]],
        )
        return self._create(self._loader.vkCreateDevice, description, self._physical_device)

    def errors_of_pipeline(self, device: ctypes.c_void_p, shaders: dict[str, bytes]) -> dict[str, str]:
        """Each VUID with its message. The shaders are by stage."""
        make = self.structures.make
        layout = self._create_layout(device)
        stages = [
            make(
                "VkPipelineShaderStageCreateInfo",
                pNext=make("VkShaderModuleCreateInfo", codeSize=len(code), pCode=code),
                stage=STAGE_FLAGS[stage],
                pName=b"main",
            )
            for stage, code in shaders.items()
        ]
        if "comp" in shaders:
            create = self._loader.vkCreateComputePipelines
            description = make("VkComputePipelineCreateInfo", stage=stages[0], layout=layout.value)
        else:
            create = self._loader.vkCreateGraphicsPipelines
            description = make(
                "VkGraphicsPipelineCreateInfo",
                stageCount=len(stages),
                pStages=stages,
                layout=layout.value,
                **self._graphics_state(set(shaders)),
            )
        self._errors = {}
        status = create(device, None, 1, ctypes.byref(description), None, ctypes.byref(ctypes.c_void_p()))
        if status and not self._errors:
            raise RuntimeError(f"the driver refused a pipeline with {status}")
        return self._errors

    def _create_layout(self, device: ctypes.c_void_p) -> ctypes.c_void_p:
        make = self.structures.make
        bindings = [
            make(
                "VkDescriptorSetLayoutBinding",
                binding=number,
                descriptorType=f"VK_DESCRIPTOR_TYPE_{kind}",
                descriptorCount=4,
                stageFlags="VK_SHADER_STAGE_ALL",
            )
            for number, kind in enumerate(_BINDINGS)
        ]
        descriptors = self._create(
            self._loader.vkCreateDescriptorSetLayout,
            make("VkDescriptorSetLayoutCreateInfo", bindingCount=len(bindings), pBindings=bindings),
            device,
        )
        description = make(
            "VkPipelineLayoutCreateInfo",
            setLayoutCount=1,
            pSetLayouts=[descriptors],
            pushConstantRangeCount=1,
            pPushConstantRanges=make("VkPushConstantRange", stageFlags="VK_SHADER_STAGE_ALL", size=256),
        )
        return self._create(self._loader.vkCreatePipelineLayout, description, device)

    def _graphics_state(self, stages: set[str]) -> dict[str, Any]:
        make = self.structures.make
        dynamic = ["VIEWPORT", "SCISSOR"] + (["VERTEX_INPUT_EXT"] if "vert" in stages else [])
        topology = "PATCH_LIST" if stages & {"tesc", "tese"} else "TRIANGLE_LIST"
        return {
            "pNext": make("VkPipelineRenderingCreateInfo"),
            "pInputAssemblyState": make(
                "VkPipelineInputAssemblyStateCreateInfo", topology=f"VK_PRIMITIVE_TOPOLOGY_{topology}"
            ),
            "pTessellationState": make("VkPipelineTessellationStateCreateInfo", patchControlPoints=3),
            "pViewportState": make("VkPipelineViewportStateCreateInfo", viewportCount=1, scissorCount=1),
            "pRasterizationState": make("VkPipelineRasterizationStateCreateInfo", lineWidth=1.0),
            "pMultisampleState": make("VkPipelineMultisampleStateCreateInfo", rasterizationSamples=1),
            "pDynamicState": make(
                "VkPipelineDynamicStateCreateInfo",
                dynamicStateCount=len(dynamic),
                pDynamicStates=[
                    ctypes.c_uint32(self.structures.constants[f"VK_DYNAMIC_STATE_{name}"]) for name in dynamic
                ],
            ),
        }
