"""The sample's model-written questions.

A topic has subjects and several intents. One intent about one subject is one question, and its phrasings,
separated by "|", are duplicates of each other. A topic's other intents and subjects are its hard negatives.
With two slots, {a} and {b}, the order matters: swapping the subjects asks something else.
"""


def _subjects(names: str) -> list[str]:
    return names.split(", ")


CITIES = _subjects(
    "Mumbai, Delhi, Bangalore, Pune, Chennai, London, Paris, Berlin, Madrid, Lisbon, Tokyo, Seoul, "
    "Singapore, Dubai, Toronto, Chicago, New York, San Francisco, Sydney, Nairobi, Cairo, Istanbul"
)
COUNTRIES = _subjects(
    "India, Canada, Germany, Japan, Australia, Brazil, France, Norway, China, Mexico, Kenya, Italy, Ireland"
)
CODE = _subjects("C, C++, C#, Java, JavaScript, Python, R, Go, Rust, SQL, PHP, Swift, Kotlin, Haskell")
LANGUAGES = _subjects("English, Spanish, French, German, Hindi, Japanese, Korean, Arabic, Russian, Italian")
SITES = _subjects("Gmail, Facebook, Instagram, Reddit, LinkedIn, Netflix, Spotify, PayPal, Amazon, Snapchat")
FOODS = _subjects("coffee, green tea, milk, rice, dark chocolate, red meat, honey, cheese, butter, yogurt")
PETS = _subjects("dog, cat, puppy, kitten, rabbit, parrot, hamster, horse")
PHONES = _subjects("iPhone 6, iPhone 7, iPhone 11, Galaxy S8, Galaxy S9, Pixel 3, Pixel 4, OnePlus 5, iPad")
JOBS = _subjects(
    "data scientist, pilot, nurse, lawyer, teacher, web developer, civil engineer, chef, dentist, journalist"
)
EXAMS = _subjects("GRE, GMAT, SAT, TOEFL, IELTS, LSAT, MCAT, CFA Level 1, CFA Level 2")
INSTRUMENTS = _subjects("guitar, bass guitar, piano, violin, cello, flute, trumpet, ukulele")
POWERS = [f"[math]{base}^{{{power}}}[/math]" for base in (2, 3, 13) for power in (31, 100, 2017)]
FUNCTIONS = [f"[math]{f}[/math]" for f in ("x^x", r"\sin^2 x", r"\cos^2 x", r"x \ln x", "x e^x", r"\tan x")]
SCIENCE = _subjects(
    "dark matter, dark energy, entropy, inflation, natural selection, quantum entanglement, "
    "special relativity, general relativity, machine learning, compound interest, photosynthesis"
)

TOPICS: list[tuple[list[str], list[str]]] = [
    (CITIES, [
        "What are the best places to visit in {a}?|What should a tourist see in {a}?|"
        "Which sights in {a} are worth a visit?|I have a weekend in {a}. Where should I go?|"
        "What are some must-see places in {a}?",
        "What are the best places to eat in {a}?|Which restaurants in {a} do you recommend?|"
        "Where can I find good food in {a}?|What are some must-try restaurants in {a}?",
        "What is the cost of living in {a}?|How expensive is it to live in {a}?|"
        "How much money do I need a month to live in {a}?|What are typical living costs in {a}?",
        "What is the best time to visit {a}?|When should I travel to {a}?|"
        "Which month is best for a trip to {a}?",
    ]),
    (CITIES[:8], [
        "What is the cheapest way to get from {a} to {b}?|How can I travel from {a} to {b} cheaply?|"
        "How do I reach {b} from {a} on a small budget?",
        "Should I move from {a} to {b}?|Is it worth leaving {a} for {b}?|"
        "I live in {a}. Is relocating to {b} a good idea?",
    ]),
    (COUNTRIES, [
        "How can I get a job in {a}?|How does a foreigner find work in {a}?|"
        "What is the best way to find a job in {a}?|What should I do to get hired in {a}?",
        "How can I get a student visa for {a}?|What do I need for a visa to study in {a}?|"
        "How do I apply for a student visa in {a}?",
        "What do you like about living in {a}?|What are the advantages of living in {a}?|"
        "What is the best thing about life in {a}?",
        "What do you not like about living in {a}?|What are the disadvantages of living in {a}?|"
        "What is the worst thing about life in {a}?",
    ]),
    (COUNTRIES[:6], [
        "What do people in {a} think of {b}?|How is {b} seen in {a}?|What opinion does {a} have of {b}?",
        "How do I send money from {a} to {b}?|What is the best way to transfer money to {b} from {a}?|"
        "How can I wire funds from {a} to a bank in {b}?",
    ]),
    (CODE, [
        "How do I learn {a}?|What is the best way to learn {a}?|How should a beginner start with {a}?|"
        "I want to learn {a} from scratch. Where do I begin?|How can I teach myself {a} programming?|"
        "What's a good way to get started with {a}?",
        "What is the best book on {a}?|Which books should I read to learn {a}?|"
        "Can you recommend a good {a} book?|What are some good books about {a} programming?",
        "Why should I use {a}?|What are the advantages of {a}?|What is {a} good at?",
        "Why shouldn't I use {a}?|What are the disadvantages of {a}?|What is {a} not good at?",
        "How do I reverse a string in {a}?|What is the simplest way to reverse a string in {a}?|"
        "In {a}, how can a string be reversed?",
    ]),
    (CODE[:6], [
        "Why is {a} faster than {b}?|What makes {b} slower than {a}?|Why does {a} code run faster than {b}?",
        "How do I call {a} code from {b}?|Can a {b} program call a function written in {a}?|"
        "What is the way to use a {a} library in {b}?",
    ]),
    (LANGUAGES, [
        "How can I improve my spoken {a}?|How do I speak {a} fluently?|"
        "What should I do to become fluent in {a}?|How can I get better at speaking {a}?|"
        "What are some tips for speaking {a} with confidence?",
        "How can I improve my written {a}?|How do I write better in {a}?|"
        "What should I do to improve my {a} writing skills?",
        "How long does it take to learn {a}?|How much time do I need to learn {a}?|"
        "How many months does learning {a} take?",
    ]),
    (SITES, [
        "How do I reset my {a} password?|I forgot my {a} password. What can I do?|"
        "How can I recover my {a} password?|How do I get into {a} if I can't remember my password?|"
        "What should I do about a lost {a} password?",
        "How do I delete my {a} account?|How can I close my {a} account for good?|"
        "Is there a way to permanently remove an account on {a}?|What are the steps to delete a {a} account?",
        "How does {a} make money?|What is the business model of {a}?|Where does {a}'s revenue come from?",
    ]),
    (FOODS, [
        "Why is {a} good for you?|What are the health benefits of {a}?|How does {a} help the body?",
        "Why is {a} not good for you?|What are the health risks of {a}?|How does {a} harm the body?",
        "How should I store {a}?|What is the best way to keep {a} fresh?|How do I stop {a} from going bad?",
    ]),
    (PETS, [
        "Why is my {a} not eating?|My {a} won't eat. What is wrong?|What makes a {a} refuse food?|"
        "Why has my {a} stopped eating?",
        "Why is my {a} always eating?|My {a} is hungry all the time. What is wrong?|"
        "Why does my {a} eat so much?",
        "How do I train my {a}?|What is the best way to train a {a}?|How can I teach my {a} to obey?",
    ]),
    (PHONES, [
        "Why does my {a} battery drain so fast?|Why is my {a} running out of battery so quickly?|"
        "What is draining the battery of my {a}?",
        "Is the {a} worth buying?|Should I buy the {a}?|Is the {a} good value for money?",
        "How do I take a screenshot on the {a}?|How can I capture the screen of my {a}?|"
        "Which buttons take a screenshot on the {a}?",
    ]),
    (JOBS, [
        "How do I become a {a}?|What does it take to become a {a}?|How can I start a career as a {a}?|"
        "What steps should I follow to be a {a}?|I want to be a {a}. What should I do?",
        "How much does a {a} earn?|What is the average salary of a {a}?|How well is a {a} paid?",
        "What is it like to be a {a}?|What does a typical day look like for a {a}?|"
        "How does it feel to work as a {a}?",
    ]),
    (EXAMS, [
        "How should I prepare for the {a}?|What is the best way to study for the {a}?|"
        "How do I get a high score on the {a}?|What is a good study plan for the {a}?",
        "How hard is the {a}?|Is the {a} difficult?|How tough is the {a} exam really?",
    ]),
    (INSTRUMENTS, [
        "Can I learn the {a} without a teacher?|Is it possible to teach myself the {a}?|"
        "Can you learn to play the {a} on your own?",
        "Can I learn the {a} with an online teacher?|Do online {a} lessons work?|"
        "Are {a} lessons over video any good?",
        "Which {a} should a beginner buy?|What is a good first {a}?|What is the best {a} for beginners?",
    ]),
    (_subjects("2, 3, 5, 10, 15, 20, 30"), [
        "How can I lose {a} kg in a month?|What is the best way to lose {a} kg in one month?|"
        "How do I drop {a} kilos in four weeks?|What should I do to lose {a}kg within a month?",
        "How can I gain {a} kg in a month?|What is the best way to gain {a} kg in one month?|"
        "How do I put on {a} kilos in four weeks?",
    ]),
    (_subjects("100, 500, 1000, 5000, 10000, 50000, 100000"), [
        "How should I invest ${a}?|What is the best way to invest {a} dollars?|"
        "I have ${a} saved. Where should I put it?|What is a smart investment for ${a}?",
        "How can I earn ${a} online?|What is the best way to make {a} dollars on the internet?|"
        "How do I make ${a} online?",
    ]),
    (_subjects("16, 18, 21, 25, 30, 40, 50"), [
        "What should I do at {a}?|What advice would you give a {a} year old?|"
        "What do you wish you had known at {a}?",
        "Is {a} too old to learn programming?|Can I start coding at the age of {a}?|"
        "I am {a}. Is it too late to learn to code?",
    ]),
    (POWERS, [
        "What is the last digit of {a}?|How do I find the units digit of {a}?|Which digit does {a} end in?",
        "What is the remainder when {a} is divided by 7?|How do I compute {a} mod 7?|"
        "What remainder does {a} leave on division by 7?",
    ]),
    (FUNCTIONS, [
        "What is the derivative of {a}?|How do I differentiate {a}?|How can I find the derivative of {a}?",
        "What is the integral of {a}?|How do I integrate {a}?|How can I find the antiderivative of {a}?",
    ]),
    (SCIENCE, [
        "What is {a}?|Can someone explain {a} in simple terms?|What does {a} mean, in plain English?|"
        'What exactly is meant by "{a}"?|How would you explain {a} to a child?',
        "Who came up with {a}?|Who first described {a}?|Whose idea was {a}?",
    ]),
]  # fmt: skip
