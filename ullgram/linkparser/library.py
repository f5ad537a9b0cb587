"""The functions of liblink-grammar that ullgram calls, through ctypes."""

import ctypes
from ctypes import c_bool, c_char_p, c_float, c_int, c_size_t, c_void_p
from functools import cache
from typing import Any

from ullgram.dictionary.installed import HOW_TO_INSTALL, LibraryMissingError, load_library


class Category(ctypes.Structure):
    """The words of one entry, in a dictionary that was loaded for generation."""

    _fields_ = (
        ("word_count", ctypes.c_uint),
        ("name", c_char_p),
        ("expression", c_void_p),
        ("words", ctypes.POINTER(c_char_p)),
    )


class Message(ctypes.Structure):
    _fields_ = (("severity", c_int), ("label", c_char_p), ("text", c_char_p))


MessageHandler = ctypes.CFUNCTYPE(None, ctypes.POINTER(Message), c_void_p)

_SIGNATURES: list[tuple[Any, list[Any], str]] = [
    (c_void_p, [MessageHandler, c_void_p], "lg_error_set_handler"),
    (c_void_p, [c_char_p], "dictionary_create_lang"),
    (c_float, [c_void_p], "linkgrammar_get_dict_max_disjunct_cost linkage_disjunct_cost"),
    (c_void_p, [c_void_p, c_char_p], "dictionary_lookup_list"),
    (None, [c_void_p, c_void_p], "free_lookup_list"),
    (c_char_p, [c_void_p, c_char_p, c_void_p], "dict_display_word_expr"),
    (ctypes.POINTER(Category), [c_void_p], "dictionary_get_categories"),
    (c_void_p, [], "parse_options_create"),
    (None, [c_void_p, c_char_p], "parse_options_set_test"),
    (None, [c_void_p, c_float], "parse_options_set_disjunct_cost"),
    (
        None,
        [c_void_p, c_int],
        "parse_options_set_verbosity parse_options_set_spell_guess parse_options_set_linkage_limit "
        "parse_options_set_min_null_count parse_options_set_max_null_count "
        "parse_options_set_max_parse_time",
    ),
    (c_bool, [c_void_p], "parse_options_timer_expired"),
    (None, [c_void_p], "parse_options_reset_resources sentence_delete linkage_delete"),
    (c_void_p, [c_char_p, c_void_p], "sentence_create"),
    (c_int, [c_void_p, c_void_p], "sentence_parse sentence_split"),
    (c_int, [c_void_p], "sentence_length sentence_null_count sentence_num_linkages_found"),
    (c_void_p, [c_size_t, c_void_p, c_void_p], "linkage_create"),
    (c_size_t, [c_void_p], "linkage_get_num_words linkage_get_num_links"),
    (
        c_size_t,
        [c_void_p, c_size_t],
        "linkage_get_link_lword linkage_get_link_rword "
        "linkage_get_word_char_start linkage_get_word_char_end",
    ),
    (
        c_char_p,
        [c_void_p, c_size_t],
        "linkage_get_word linkage_get_link_label linkage_get_link_llabel linkage_get_link_rlabel",
    ),
]


@cache
def library() -> ctypes.CDLL:
    loaded = load_library()
    for result, arguments, names in _SIGNATURES:
        for name in names.split():
            if not hasattr(loaded, name):
                raise LibraryMissingError(
                    f"this needs Link Grammar 5.12 or later; {HOW_TO_INSTALL}"
                )
            function = getattr(loaded, name)
            function.restype, function.argtypes = result, arguments
    return loaded
