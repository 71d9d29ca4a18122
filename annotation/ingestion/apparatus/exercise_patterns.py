"""The patterns of a worksheet's headings, instructions, items and answers."""

import re

from annotation.ingestion.apparatus.lines import HEADING_PREFIX, compile_heading_pattern

NAME_LABEL = (
    r"(?:(?:student['’]?s?|first|last|full|your) )?"
    r"(?:name|surname|student|class|date|group|score|teacher|имя|фамилия|фио|класс|дата|nom|nombre)"
)
NAME_LINE_PATTERN = re.compile(
    rf"{NAME_LABEL}(?:(?:,| and| и) \w+)? ?:? ?(?:_{{3}}|\.{{4}}|……)|(?:{NAME_LABEL}: ?){{1,5}}$",
    re.IGNORECASE,
)
TASK_LABEL = (
    r"(?:exercise|task|activity|questions?|задание|упражнение|aufgabe|übung|ejercicio|actividad"
    r"|exercice|esercizio|exercício|zadanie) №? ?(?:\d{1,3}(?:[-–]\d+)?|[A-H])\b"
)
QUESTIONS_HEADING_PATTERN = compile_heading_pattern(
    r"(?:(?:reading )?comprehension|discussion|review|study|multiple[ -]choice"
    r"|text-dependent|reading|extension)? ?questions"
    r"|(?:reading )?comprehension(?: check)?|multiple[ -]choice|exercises|tasks|quiz"
    r"|questions for \w+|true(?: or |, | ?/ ?)false(?:,? or [\w' ]{1,15})?"
    r"|(?:before|while|after) (?:you read|reading)|check your understanding"
    r"|matching|short[ -]answer(?: questions)?|gap[ -]fill|understanding the (?:text|story|passage)"
    r"|preguntas|fragen(?: zum text)?|domande|perguntas|pytania"
    r"|вопросы(?: и задания| к тексту)?|задания(?: к тексту)?"
)
# Prose has these headings too, so each needs a question after it or an exercise before it.
ACTIVITY_HEADING_PATTERN = compile_heading_pattern(
    r"(?:think|talk|write) about it|over to you|warm[ -]?up|lead[ -]in|follow[ -]up|homework"
    r"|discussion|discuss|speaking|writing|(?:pre|post)-reading|teacher['’]?s['’]? notes"
    r"|(?:vocabulary|grammar|language) (?:practice|focus|work)"
)
SHEET_HEADING_PATTERN = re.compile(
    r"(?:reading (?:comprehension )?(?:worksheet|test|passage \d)|worksheet(?: \d{1,2})?"
    r"|comprensión lectora|compréhension écrite|leseverstehen)$",
    re.IGNORECASE,
)
TASK_HEADING_PATTERN = re.compile(rf"{TASK_LABEL}(?:[.:)]? ?$|[.:)] .{{1,200}}$)", re.IGNORECASE)
AMBIGUOUS_KEY_LABEL = "keys|solutions|ключи"
KEY_LABEL = (
    rf"answer (?:key|sheet)|(?:suggested |correct |model |check your )?answers"
    rf"|key|{AMBIGUOUS_KEY_LABEL}"
    r"|ответы|ключ|soluciones|respuestas|lösung(?:en)?|corrigé|réponses|soluzioni"
)
KEY_HEADING_PATTERN = compile_heading_pattern(KEY_LABEL)
AMBIGUOUS_KEY_HEADING_PATTERN = compile_heading_pattern(AMBIGUOUS_KEY_LABEL)
KEY_LINE_PATTERN = re.compile(
    rf"(?:{KEY_LABEL}): (?:[A-H]: )?1\D"
    r"|(?:\d{1,2}[ .)–-]{0,3}(?:[a-htvа-г]|true|false)\b[,;. ]{0,3}){3,60}$",
    re.IGNORECASE,
)
# A verb counts only with an object from the classroom: "Read the label" is prose.
INSTRUCTION_PATTERN = re.compile(
    rf"(?:{TASK_LABEL}[.:)] |{HEADING_PREFIX})"
    r"(?:(?:instructions?|directions): |(?:now|first|then|please),? "
    r"|(?:before|after) (?:you read|reading), )?(?:"
    r"(?:read|skim|scan|listen to|look at) (?:the|this|these) (?:following |short )?"
    r"(?:(?:texts?|passages?|extracts?|questions|sentences|statements)\b"
    r"|\w{1,15} .{0,80}\b(?:answer|questions|true|gaps|choose|check your)\b)"
    r"|read and (?:answer|translate|match|choose|complete)\b"
    r"|read about .{1,60} and (?:do|answer|complete) the (?:tasks?|questions|exercises?)"
    r"|for the following questions|put the (?:verbs|words) in (?:the )?brackets"
    r"|choose no more than \w+ words|in boxes \d|write (?:\w+ ){0,3}\d+(?:[-–]\d+)? words"
    r"|(?:answer|discuss) (?:the|these|all) (?:following )?questions"
    r"|(?:choose|circle|tick|underline|select|mark) the (?:correct|best|right) "
    r"(?:answer|option|word|form|heading|letter|alternative|sentence)"
    r"|(?:complete|fill in|fill|correct|rewrite|translate) (?:the|these|each) (?:following )?"
    r"(?:gaps?(?: with| in the text|[.:]|$)|blanks?|sentences?|text|summary|missing words)\b"
    r"|(?:match|put|find|underline|use|number) (?:the |these |each )?"
    r"(?:words?|headings|sentences|paragraphs|events|phrases)\b.{0,60}"
    r"\b(?:text|passage|definitions?|meanings?|paragraphs?|order|box)\b"
    r"|(?:are|decide|mark|say|state|write|tick|circle|choose|do the following)\b.{0,70}"
    r"(?:\btrue(?: \(T\))?(?: or|,) false\b|statements agree|\bT(?: or | ?/ ?)F\b"
    r"|(?:sentences|statements) (?:are )?(?:right or wrong|correct))"
    r"|.{0,70}\b(?:verdader[oa]s? o fals|vrai(?:e?s)? ou fau|richtig oder falsch|vero o falso)"
    r"|(?:instrucci(?:ones|ón)|consignes?|arbeitsauftrag|istruzioni|polecenie) ?: "
    r"|work (?:in pairs|in groups|with a partner)\b|you are going to read (?:an?|some) "
    r"|for questions \d|you should spend about \d+ minutes"
    r"|(?:прочита|прочт|послуша|ответь|выбер|встав|заполн|перевед|перескаж|спиш|соотнес|установ"
    r"|выполн|подчеркн)\w{0,4}(?<=[йиье])\b.{0,60}"
    r"\b(?:текст|вопрос|пропу[сщ]|предложени|задани|вариант|соответстви|утверждени)"
    r"|(?:lisez|lis|répondez|réponds|lies|lesen sie|beantworte\w?|lee|lea|responde|contesta|leggi"
    r"|rispondi|leia|przeczytaj|odpowiedz) (?:les?|aux|den|die|sie|el|las?|a|il|alle|o|às|na|tekst)"
    r"\b.{0,30}\b(?:text[eo]?|testo|questions|fragen|preguntas|domande|perguntas|pytania|i)\b)",
    re.IGNORECASE,
)
# An instruction that introduces the passage, whose paragraphs may be numbered or have gaps.
PASSAGE_INSTRUCTION_PATTERN = re.compile(
    r"\b(?:read|complete|прочита\w+|прочт\w+) (?:the |this |an? )?(?:following )?"
    r"(?:text|passage|article|story|extract|текст)(?! again)"
    r"|\blies den text|\bl[ie]\w+ (?:le|el) text",
    re.IGNORECASE,
)
NUMBERED_ITEM_PATTERN = re.compile(
    r"(?:Q\.? ?|[AB](?=\d\d?\.)|\( ?\) ?|_{2,9} ?|\()?\d{1,2}(?:[.):] ?(?!\d)| )"
)
OPTION_PATTERN = re.compile(r"\(?[a-hA-Hа-еА-Е](?:\) ?|\. )|[☐□○◯❑]")
BARE_OPTION_PATTERN = re.compile(r"[A-Ha-h] ")
BULLET_PATTERN = re.compile(r"[•◦▪*] ?")
ANSWER_LINE_PATTERN = re.compile(
    r"[_.… ]{4,}$|(?:Answer|Ans|Correct answer) ?[:.]|(?:TRUE|FALSE|YES|NO|NOT GIVEN)\b"
)
# Matches the end of a statement.
TRUE_OR_FALSE_PATTERN = re.compile(r"\bT(?:rue)? ?[/☐□] ?F(?:alse)?(?:\)| ?[☐□])?$")
FIRST_PERSON_PATTERN = re.compile(r"\b(?:I|me|my|we|us|our)\b")
# Rhetorical questions tend to have a first-person pronoun, and dialogue has quotation marks.
COMPREHENSION_QUESTION_PATTERN = re.compile(
    r"(?:[•◦▪*-] |\(?[a-h][.)] )?"
    r"(?:Wh(?:at|o|ere|en|y|ich|ose)|How|Do|Does|Did|Is|Are|Was|Were|Have|Would) "
    r"(?!.*\b(?:I|me|my|we|us|our|if)\b)[^.?!\"“”]{8,150}\?$"
)
QUESTION_PATTERN = re.compile(
    r"\?(?: ?[(\[][^()]{1,20}[)\]])?$|___|\.{5}|……|\b(?:T ?/ ?F|True ?/ ?False)\b"
    r"|\ba\) .{1,80} \(?b\) |\bA[.)]? .{1,80} B[.)]? .{1,80} C[.)]? |\bTrue \w\) False\b"
    r"|^1\) .{1,80} 2\) "
    r"|[(\[](?:\d{1,2} (?:marks?|points?)| )[)\]]$"
    # A task in the imperative. A recipe or a list of steps has other verbs.
    r"|^\W?\w{1,3}[.):]? (?:Explain (?:why|how|what)|Describe|Summari[sz]e|Define|According to the"
    r"|(?:Name|Give|List|State|Identify) (?:one|two|three|four)"
    r"|Find (?:an?|the|\w+) (?:word|phrase)"
    r"|Write (?:an?|\w+) (?:paragraph|summary|sentence))"
)
